/** The live engine: a turn on `codex app-server`, which streams, can be steered, and asks for approval. */
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import { BridgeError } from '../../contract/errors.ts'
import { Anything } from '../app-server/client.ts'
import type { TurnEnd, TurnPort, TurnSpec } from '../engine.ts'
import { codexFailure } from '../failure.ts'
import { readCompletedTurn, readTurnFacts } from '../threads/rollout.ts'
import { TurnListener } from './listener.ts'
import type { LiveThread, LiveThreads } from './threads.ts'

/** How long Codex gets to note in the thread that the turn was interrupted. */
const INTERRUPT_GRACE_MS = 500

const Started = z.object({ turn: z.object({ id: z.string() }) })

type Outcome = Omit<TurnEnd, 'facts' | 'unheard'>

export async function runLive(threads: LiveThreads, spec: TurnSpec, port: TurnPort): Promise<TurnEnd> {
  const thread = await threads.take(spec, port)
  const { server, threadId } = thread
  const listener = new TurnListener(port, { threadId, workspace: spec.workspace })
  const steers: string[] = []
  const since = Date.now()
  server.listener = listener

  let turnId: string | undefined
  const converse = async (): Promise<Outcome> => {
    port.begin()
    port.thread(threadId)
    turnId = (await server.request(Started, 'turn/start', turnParams(thread, spec))).turn.id
    port.steerable(async (text) => {
      const params = { threadId, expectedTurnId: turnId, input: [textInput(text)] }
      const taken = await server.request(Anything, 'turn/steer', params).then(Boolean, () => false)
      // One that Codex takes as the turn ends is not read, and must go on as late.
      if (!taken || server.listener !== listener) return false
      steers.push(text)
      return true
    })
    const { failure } = await listener.ended
    return failure === undefined ? { exitCode: 0, signal: null } : failed(codexFailure(failure))
  }
  const interrupt = (): Promise<unknown> => {
    server.request(Anything, 'turn/interrupt', { threadId, turnId }).catch(() => {})
    return Promise.race([listener.ended, delay(INTERRUPT_GRACE_MS)])
  }
  let stopping: Promise<void> | undefined
  const onAbort = (): void => {
    // An interrupt alone leaves the turn's background commands running.
    stopping = server.stopAfter(interrupt)
  }
  port.signal.addEventListener('abort', onAbort)

  const outcome = await Promise.race([converse().catch(failed), server.ended()])
  port.signal.removeEventListener('abort', onAbort)
  await stopping
  listener.close()
  server.listener = undefined
  const facts = await (outcome.error ? readTurnFacts : readCompletedTurn)(thread.rollout, since)
  // A failure may be mended by a fresh start, and a command must not outlive its turn, as it does not under `exec`.
  if (server.running && !outcome.error && listener.commands.size === 0) threads.keep(thread)
  else await threads.discard(thread)
  const unheard = steers.slice(Math.max(listener.heard - 1, 0))
  return { ...outcome, facts: { ...facts, codexTurnId: turnId ?? null }, unheard }
}

const failed = (cause: unknown): Outcome => ({ exitCode: 1, signal: null, error: BridgeError.from(cause) })

const textInput = (text: string): object => ({ type: 'text', text, text_elements: [] })

function turnParams({ threadId, config }: LiveThread, { prompt, images, settings, ...spec }: TurnSpec): object {
  const policies = {
    'read-only': { type: 'readOnly', networkAccess: false },
    'workspace-write': config.workspaceWrite,
    'danger-full-access': { type: 'dangerFullAccess' },
  }
  return {
    threadId,
    input: [...images.map((path) => ({ type: 'localImage', path })), textInput(prompt)],
    cwd: spec.workspace,
    model: settings.model,
    effort: settings.reasoning,
    sandboxPolicy: policies[settings.sandbox],
    approvalPolicy: spec.attended ? 'on-request' : 'never',
    // The user's config may hand approvals to a model.
    approvalsReviewer: 'user',
    outputSchema: spec.outputSchema?.schema,
  }
}
