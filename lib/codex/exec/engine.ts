/** The default engine: one `codex exec` for each turn. */
import { BridgeError } from '../../contract/errors.ts'
import { Channel } from '../../system/channel.ts'
import { shieldBom } from '../../system/text.ts'
import type { Driver, EngineEvent, TurnSpec } from '../engine.ts'
import { codexFailure } from '../failure.ts'
import { describeLeftovers } from '../launch/marks.ts'
import type { CodexProgram } from '../launch/program.ts'
import { readReviewFacts } from '../review/findings.ts'
import { buildReviewPrompt } from '../review/request.ts'
import { findRollout, readTurnFacts, watchRollout } from '../threads/rollout.ts'
import { buildExecInvocation } from './args.ts'
import { type ExecEvent, parseExecLine } from './events.ts'

/** The caller holds the thread's lock. */
export async function* runExec(program: CodexProgram, spec: TurnSpec, signal: AbortSignal): ReturnType<Driver> {
  signal.throwIfAborted()
  yield { type: 'started' }
  const startedAt = Date.now()
  const launch = await program.isolatedLaunch(spec.cwd, spec.settings.isolate)
  signal.throwIfAborted()

  const codex = program.start(buildExecInvocation(spec, launch, program.home))
  const events = new Channel<EngineEvent | ExecEvent>()
  codex.reportOutput((event) => events.send(event))
  codex.lines.on('stdout', (line) => {
    const event = parseExecLine(line, spec.cwd)
    if (event) events.send(event)
  })
  void codex.exited.then(() => events.close())
  const stop = (): void => void codex.stop()
  signal.addEventListener('abort', stop)
  codex.input.end(spec.review ? buildReviewPrompt(spec.review, spec.prompt) : shieldBom(spec.prompt))

  let threadId: string | undefined
  let completed = false
  let usedTools = false
  let error: BridgeError | undefined
  // `exec` prints nothing while the model waits for a long command, but the rollout still grows.
  const stopWatching = watchRollout(
    program.home,
    () => threadId,
    () => events.send({ type: 'working' }),
  )
  try {
    for await (const event of events) {
      if (event.type === 'completed') completed = true
      else if (event.type === 'failed') error ??= codexFailure(event.text)
      else if (event.type === 'thread' && event.threadId !== (spec.threadId ?? event.threadId)) {
        const message = `Codex began a new thread where it was to continue ${spec.threadId}. Start a new chat.`
        error = new BridgeError('thread_gone', message)
        stop()
      } else {
        if (event.type === 'thread') threadId = event.threadId
        usedTools ||=
          event.type === 'progress' && event.progress.type === 'item' && event.progress.item.type !== 'message'
        yield event
      }
    }
  } finally {
    stopWatching()
    signal.removeEventListener('abort', stop)
    if (!completed || error || signal.aborted) await codex.stop()
  }

  const exit = await codex.exited
  if (!completed || (exit.exitCode !== 0 && !signal.aborted)) error ??= codex.explain(exit)
  if (error) await codex.stop()
  const leftovers = !error && usedTools && (await describeLeftovers(codex.mark))
  if (leftovers) yield { type: 'warning', text: leftovers }

  const rollout = threadId && (await findRollout(program.home, threadId))
  // A review works in a child thread, so this thread's usage and model are not the review's.
  const facts = spec.review ? await readReviewFacts(rollout, spec.cwd) : await readTurnFacts(rollout, startedAt)
  const isUnsaved = error && spec.threadId === null && !rollout
  return { ...exit, error, facts: isUnsaved ? { threadId: null } : facts, unreadSteers: [] }
}
