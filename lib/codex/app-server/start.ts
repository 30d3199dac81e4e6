/** Starts `codex app-server`, and connects a client to it. */
import { PACKAGE } from '../../package.ts'
import type { CodexProcess } from '../launch/process.ts'
import type { CodexProgram, Invocation } from '../launch/program.ts'
import { AppServerClient } from './client.ts'

const START_TIMEOUT_MS = 30_000

const HELLO = {
  clientInfo: { ...PACKAGE, title: null },
  // Codex 0.150 counts reading a thread in pages, and loading one without its turns, as experimental.
  capabilities: { experimentalApi: true, requestAttestation: false },
}

export interface AppServer {
  readonly client: AppServerClient
  /** Only its exit frees the threads that it has loaded. */
  readonly process: CodexProcess
}

type ServerInvocation = Omit<Invocation, 'command'>

export async function startAppServer(
  program: CodexProgram,
  invocation: ServerInvocation,
  signal?: AbortSignal,
): Promise<AppServer> {
  const process = program.start({ ...invocation, command: ['app-server'] })
  const client = new AppServerClient(process)
  void process.exited.then((exit) => client.disconnect(process.explain(exit)))
  await process.stopOnFailure(() => client.request('initialize', HELLO, START_TIMEOUT_MS), signal)
  client.notify('initialized')
  return { client, process }
}

/** Does `work` on an app-server of its own, which has exited by the time this resolves. */
export async function withAppServer<T>(
  program: CodexProgram,
  invocation: ServerInvocation,
  work: (client: AppServerClient) => Promise<T>,
): Promise<T> {
  const { client, process } = await startAppServer(program, invocation)
  try {
    return await work(client)
  } finally {
    await process.close()
  }
}
