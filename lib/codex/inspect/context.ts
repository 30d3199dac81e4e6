/** What Codex sends along with a message, found out at no quota. */
import { existsSync } from 'node:fs'
import { copyFile, mkdir, mkdtemp, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { ContextPart, ContextResponse } from '../../contract/responses.ts'
import type { Settings } from '../../contract/settings.ts'
import { type Launch, LEVELS } from '../launch/launch.ts'
import type { CodexProgram } from '../launch/program.ts'
import type { Catalog } from './catalog.ts'

const PLACEHOLDER = 'dsh-codex-bridge-context-view'
const PERSONA = 'model.base_instructions'
/** Codex reads these from its home even when it ignores `config.toml`. */
const GLOBAL_INSTRUCTIONS = ['AGENTS.md', 'AGENTS.override.md']

const InputItem = z.object({
  type: z.string(),
  role: z.string().default('developer'),
  content: z.array(z.object({ text: z.string().default('') })).nullish(),
  tools: z.unknown().optional(),
  internal_chat_message_metadata_passthrough: z.object({ content_item_kinds: z.array(z.string()).nullish() }).nullish(),
})

export interface ContextSpec {
  readonly cwd: string
  readonly settings: Omit<Settings, 'engine'>
  /** A directory of ours, for a temporary Codex home. */
  readonly scratch: string
}

export async function readContext(
  program: CodexProgram,
  catalog: Catalog,
  spec: ContextSpec,
): Promise<ContextResponse> {
  const { cwd, settings } = spec
  const { model, isolate, sandbox } = settings
  const look = (launch: Launch): Promise<[z.infer<typeof InputItem>[], string[]]> => {
    const overrides = { model, sandbox_mode: sandbox, approval_policy: 'never' }
    const invocation = { cwd, launch, overrides, command: ['debug', 'prompt-input'], args: [PLACEHOLDER] }
    return Promise.all([program.json(z.array(InputItem), invocation), program.mcpServers(cwd, launch)])
  }
  const launch = await program.isolatedLaunch(cwd, isolate)
  const [input, mcpServers] =
    isolate === 'full'
      ? await inBareHome(program.home, spec.scratch, (home) =>
          look({ ...launch, env: { ...launch.env, CODEX_HOME: home } }),
        )
      : await look(launch)

  const parts = input.flatMap(splitIntoParts).filter(({ text }) => text !== PLACEHOLDER)
  const expected = (await catalog.defaults(model)).model
  // Older models get their persona beside the input, where `prompt-input` does not show it.
  const replaced = isolate !== 'full' && program.config().values.model_instructions_file !== undefined
  const persona =
    replaced || parts.some(({ name }) => name === PERSONA) ? null : (await catalog.find(expected))?.instructions
  if (persona) parts.unshift(part(PERSONA, 'system', persona))
  if (isolate !== 'full') parts.push(...(await memoriesLeftOut(program, parts)))
  const totalChars = parts.reduce((sum, { chars }) => sum + chars, 0)
  return { isolate, model: expected, parts, totalChars, mcpServers, levels: LEVELS }
}

/** A turn gets the summary of Codex's memories, which `prompt-input` does not show. */
async function memoriesLeftOut(program: CodexProgram, shown: readonly ContextPart[]): Promise<ContextPart[]> {
  const { features, memories } = program.config().values
  if (features?.memories !== true || memories?.use_memories === false) return []
  const summary = (await readFile(join(program.home, 'memories', 'memory_summary.md'), 'utf8').catch(() => '')).trim()
  return shown.some(({ text }) => text.includes(summary)) ? [] : [part('memories.summary', 'developer', summary)]
}

/** `prompt-input` has no `--ignore-user-config`, and a home with no config comes to the same. */
async function inBareHome<T>(home: string, scratch: string, work: (bareHome: string) => Promise<T>): Promise<T> {
  await mkdir(scratch, { recursive: true })
  const bare = await mkdtemp(join(scratch, 'home-'))
  try {
    for (const name of GLOBAL_INSTRUCTIONS) {
      if (existsSync(join(home, name))) await copyFile(join(home, name), join(bare, name))
    }
    return await work(bare)
  } finally {
    await rm(bare, { recursive: true, force: true, maxRetries: 3 })
  }
}

function splitIntoParts(item: z.infer<typeof InputItem>): ContextPart[] {
  if (!item.content) return [part(item.type, item.role, JSON.stringify(item.tools ?? item))]
  const kinds = item.internal_chat_message_metadata_passthrough?.content_item_kinds
  return item.content.map(({ text }, at) =>
    part(kinds?.[at] ?? /^<([\w ]+)>/.exec(text)?.[1] ?? item.role, item.role, text),
  )
}

const part = (name: string, role: string, text: string): ContextPart => ({ name, role, chars: text.length, text })
