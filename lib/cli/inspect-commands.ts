/** The commands that look at the set-up, at no quota: `models`, `context` and `doctor`. */
import type { Command } from 'commander'
import { diagnose } from '../bridge/inspect/doctor.ts'
import { context, models } from '../bridge/inspect/status.ts'
import { ContextRequest, parseRequest } from '../contract/requests.ts'
import type { ContextResponse } from '../contract/responses.ts'
import { EXIT } from './exit-codes.ts'
import { show, table } from './output.ts'
import { type ChoiceFlags, command, type Flags, inWorkspace, OPTIONS } from './session.ts'

export function addInspectCommands(program: Command): void {
  command(program, 'models', 'list the models and their reasoning efforts; * marks a default').action((flags: Flags) =>
    inWorkspace(flags, {}, async (workspace) => {
      const mark = (name: string, chosen: string | null): string => (name === chosen ? `${name}*` : name)
      show(flags.json, await models(workspace), ({ models, defaults }) =>
        table(
          models.map(({ slug, reasoningLevels, defaultReasoning }) => [
            mark(slug, defaults.model),
            reasoningLevels.map((level) => mark(level, defaultReasoning)).join(' '),
          ]),
        ),
      )
    }),
  )

  command(program, 'context [conversation]', 'show what Codex sends along with a message')
    .addOption(OPTIONS.model())
    .addOption(OPTIONS.sandbox())
    .addOption(OPTIONS.isolate())
    .option('--text', 'print the text of each part too')
    .action((conversationId: string | undefined, flags: ChoiceFlags & { text?: boolean }) =>
      inWorkspace(flags, { maxSandbox: flags.sandbox }, async (workspace) => {
        const view = await context(workspace, parseRequest(ContextRequest, { ...flags, conversationId }))
        const texts = flags.text ? view.parts.flatMap(({ name, text }) => ['', `--- ${name} ---`, text]) : []
        show(flags.json, view, () => [...describeContext(view), ...texts])
      }),
    )

  command(program, 'doctor', 'check Codex, its login and the store').action((flags: Flags) =>
    inWorkspace(flags, {}, async (workspace) => {
      const diagnosis = await diagnose(workspace)
      show(flags.json, diagnosis, ({ checks }) =>
        table(checks.map(({ ok, name, detail }) => [ok ? 'ok' : 'FAIL', name, detail])),
      )
      if (!diagnosis.ok) process.exitCode = diagnosis.problem ? EXIT.notReady : EXIT.failed
    }),
  )
}

function describeContext({ model, isolate, parts, totalChars, mcpServers, levels }: ContextResponse): string[] {
  const rows = [...parts, { name: 'characters in all', role: '', chars: totalChars }]
  return [
    `Model ${model ?? 'unknown'}, isolation ${isolate}`,
    '',
    ...table(rows.map(({ chars, role, name }) => [String(chars).padStart(7), role, name])),
    '',
    `MCP servers: ${mcpServers.join(', ') || 'none'}`,
    '',
    'What each level of isolation leaves in:',
    ...table(Object.entries(levels).map(([level, sources]) => [`  ${level}`, sources.join(', ')])),
  ]
}
