/** Forks threads through app-server. Such a fork is the only lasting way into the Codex App's list. */
import { BridgeError } from '../../contract/errors.ts'
import type { AppServerClient, Result } from '../app-server/client.ts'
import { readEffectiveConfig } from '../app-server/effective-config.ts'
import { withAppServer } from '../app-server/start.ts'
import type { CodexProgram } from '../launch/program.ts'

export interface ForkSpec {
  readonly cwd: string
  readonly threadId: string
  readonly title: string
  readonly model: string | null
  readonly reasoning: string | null
}

/** Returns the new thread, on the provider that turns use, and held by no process. */
export function forkThread(program: CodexProgram, spec: ForkSpec): Promise<string> {
  return withAppServer(program, { cwd: spec.cwd, launch: program.launch() }, (client) => fork(client, spec))
}

/** Returns a thread with the same history that Codex lists by default: the same one, if it is listed already. */
export function revealThread(program: CodexProgram, spec: ForkSpec): Promise<string> {
  // The App lists the threads of the user's own provider only.
  return withAppServer(program, { cwd: spec.cwd, launch: program.launch({ asUser: true }) }, async (client) => {
    if (await isListed(client, spec.threadId)) return spec.threadId
    const threadId = await fork(client, spec)
    if (await isListed(client, threadId)) return threadId
    const remedy = `Open it in a terminal with \`codex resume ${spec.threadId}\`.`
    throw new BridgeError('codex_failed', `Codex made a fork and does not list it, so nothing was moved. ${remedy}`)
  })
}

async function fork(client: AppServerClient, { cwd, threadId, title, model, reasoning }: ForkSpec): Promise<string> {
  const { thread } = await client.request('thread/fork', {
    threadId,
    model,
    modelProvider: (await readEffectiveConfig(client, cwd)).modelProvider,
    config: reasoning === null ? {} : { model_reasoning_effort: reasoning },
    cwd,
    sandbox: 'read-only',
    excludeTurns: true,
  })
  await client.request('thread/name/set', { threadId: thread.id, name: title })
  return thread.id
}

/** An older Codex ignores `includedThreadIds`, and is paged through. */
async function isListed(client: AppServerClient, threadId: string): Promise<boolean> {
  let cursor: string | null | undefined
  do {
    const page: Result<'thread/list'> = await client.request('thread/list', {
      includedThreadIds: [threadId],
      limit: 100,
      cursor,
    })
    if (page.data.some(({ id }) => id === threadId)) return true
    cursor = page.nextCursor
  } while (cursor)
  return false
}
