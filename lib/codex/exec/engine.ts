/** The default engine: one `codex exec` a turn. */
import { BridgeError } from '../../contract/errors.ts'
import { shieldBom } from '../../system/text.ts'
import { OVERLONG_LINE, type TurnEnd, type TurnPort, type TurnSpec } from '../engine.ts'
import { codexFailure } from '../failure.ts'
import type { Codex } from '../launch/program.ts'
import { findRollout, readCompletedTurn, readTurnFacts, type TurnFacts } from '../threads/rollout.ts'
import { execInvocation } from './args.ts'
import { parseExecLine } from './events.ts'

/** The caller holds the thread's lock. */
export async function runExec(codex: Codex, spec: TurnSpec, port: TurnPort): Promise<TurnEnd> {
  port.begin()
  const since = Date.now()
  const launch = await codex.isolatedLaunch(spec.workspace, spec.settings.isolate)
  port.signal.throwIfAborted()

  let threadId: string | undefined
  /** The facts of a completed turn, which are read while Codex shuts down. */
  let completed: Promise<TurnFacts> | undefined
  let error: BridgeError | undefined
  // A review works in a child thread, so this one's usage and model are not its own.
  const rollout = async (): Promise<string | undefined> =>
    threadId && !spec.review ? findRollout(codex.home, threadId) : undefined
  const complete = async (): Promise<TurnFacts> => {
    const facts = await readCompletedTurn(await rollout(), since)
    port.completed(facts)
    return facts
  }
  const child = await codex.start(execInvocation(spec, launch, codex.home), (stream, line) => {
    if (line === null) return port.warn(OVERLONG_LINE)
    port.log(stream, line)
    const event = stream === 'stdout' ? parseExecLine(line, spec.workspace) : undefined
    switch (event?.type) {
      case 'thread':
        if (spec.threadId !== null && event.threadId !== spec.threadId) {
          const message = `Codex began a new thread where it was to continue ${spec.threadId}. Start a new chat.`
          error = new BridgeError('thread_gone', message)
          return stop()
        }
        threadId = event.threadId
        return port.thread(threadId)
      case 'item':
        return port.progress(event)
      case 'warning':
        return port.warn(event.text)
      case 'failed':
        error ??= codexFailure(event.text)
        return
      case 'completed':
        completed ??= complete()
    }
  })
  const stop = (): void => void child.stop()
  port.signal.addEventListener('abort', stop)
  if (port.signal.aborted) stop()
  else child.endInput(spec.review ? '' : shieldBom(spec.prompt))

  const exit = await child.exited
  port.signal.removeEventListener('abort', stop)
  if (port.signal.aborted || error) await child.stop()
  if (!completed || (exit.exitCode !== 0 && !port.signal.aborted)) error ??= child.failure(exit)

  const facts = await (completed ?? readTurnFacts(await rollout(), since))
  return { ...exit, error, facts, unheard: [] }
}
