/** Forks threads through app-server. Such a fork is the only lasting way into the Codex App's list. */
import { z } from 'zod'
import { BridgeError } from '../../contract/errors.ts'
import { ThreadId } from '../../contract/settings.ts'
import { Anything, AppServer } from '../app-server/client.ts'
import { readEffectiveConfig } from '../app-server/effective-config.ts'
import type { Launch } from '../launch/launch.ts'
import type { Codex } from '../launch/program.ts'

const Listing = z.object({ data: z.array(z.object({ id: z.string() })), nextCursor: z.string().nullish() })

export interface ForkSpec {
  readonly workspace: string
  readonly threadId: string
  readonly title: string
  readonly model: string | null
  readonly reasoning: string | null
}

/** Returns the new thread, on the provider that turns use, and held by no process. */
export function forkThread(codex: Codex, spec: ForkSpec): Promise<string> {
  return withServer(codex, codex.launch(), spec, (server) => fork(server, spec))
}

/** Returns a thread with the same history that Codex lists by default: the same one, if it is listed already. */
export function revealThread(codex: Codex, spec: ForkSpec): Promise<string> {
  // The App lists the threads of the user's own provider only.
  return withServer(codex, codex.launch({ asUser: true }), spec, async (server) => {
    if (await isListed(server, spec.threadId)) return spec.threadId
    const threadId = await fork(server, spec)
    if (await isListed(server, threadId)) return threadId
    const remedy = `Open it in a terminal with \`codex resume ${spec.threadId}\`.`
    throw new BridgeError('codex_failed', `Codex made a fork and does not list it, so nothing was moved. ${remedy}`)
  })
}

/** A process of its own, because only an exit frees a fork. */
async function withServer<T>(
  codex: Codex,
  launch: Launch,
  spec: ForkSpec,
  work: (server: AppServer) => Promise<T>,
): Promise<T> {
  const server = await AppServer.start(codex, { cwd: spec.workspace, launch })
  try {
    return await work(server)
  } finally {
    await server.close()
  }
}

async function fork(server: AppServer, { workspace, threadId, title, model, reasoning }: ForkSpec): Promise<string> {
  const { thread } = await server.request(z.object({ thread: z.object({ id: ThreadId }) }), 'thread/fork', {
    threadId,
    model,
    modelProvider: (await readEffectiveConfig(server, workspace)).modelProvider,
    config: reasoning === null ? {} : { model_reasoning_effort: reasoning },
    cwd: workspace,
    // Anything wider makes Codex save the project as trusted in the user's config.toml.
    sandbox: 'read-only',
    excludeTurns: true,
  })
  await server.request(Anything, 'thread/name/set', { threadId: thread.id, name: title })
  return thread.id
}

/** An older Codex ignores `includedThreadIds`, and is paged through. */
async function isListed(server: AppServer, threadId: string): Promise<boolean> {
  let cursor: string | null | undefined
  do {
    const page = await server.request(Listing, 'thread/list', { includedThreadIds: [threadId], limit: 100, cursor })
    if (page.data.some(({ id }) => id === threadId)) return true
    cursor = page.nextCursor
  } while (cursor)
  return false
}
