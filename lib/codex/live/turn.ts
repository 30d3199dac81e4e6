/** One turn on a loaded thread, from `turn/start` until Codex ends it or is stopped. */
import { setTimeout as delay } from 'node:timers/promises'
import { BridgeError } from '../../contract/errors.ts'
import { Channel } from '../../system/channel.ts'
import { logged } from '../../system/log.ts'
import type { EngineEvent, Steer, TurnEnd, TurnSpec } from '../engine.ts'
import { codexFailure } from '../failure.ts'
import { TurnListener } from './listener.ts'
import { buildTurnParams, textInput } from './params.ts'
import type { LiveThread } from './threads.ts'

/** How long Codex gets to note in the thread that the turn was interrupted. */
const INTERRUPT_GRACE_MS = 500

type Outcome = Omit<TurnEnd, 'facts' | 'unreadSteers'>

export class LiveTurn {
  readonly events = new Channel<EngineEvent>()
  readonly listener: TurnListener
  codexTurnId: string | undefined
  readonly #thread: LiveThread
  readonly #spec: TurnSpec
  readonly #steers: string[] = []

  constructor(thread: LiveThread, spec: TurnSpec) {
    this.#thread = thread
    this.#spec = spec
    this.listener = new TurnListener(this.events, { threadId: thread.threadId, cwd: spec.cwd })
  }

  /** Never rejects. It closes `events` when the turn is over. */
  async run(signal: AbortSignal): Promise<Outcome> {
    const { client, process: codex } = this.#thread.server
    const stopReporting = codex.reportOutput((event) => this.events.send(event))
    client.listener = this.listener
    let stopping: Promise<void> | undefined
    const stop = (): void => {
      stopping = codex.stopAfter(() => this.#interrupt())
    }
    signal.addEventListener('abort', stop)

    const crashed = codex.exited.then((exit) => ({ ...exit, error: codex.explain(exit) }))
    const outcome = await Promise.race([this.#converse(signal).catch(failed), crashed])
    signal.removeEventListener('abort', stop)
    await stopping
    client.listener = undefined
    stopReporting()
    this.listener.close()
    this.events.close()
    return outcome
  }

  unreadSteers(): string[] {
    // The first message that Codex reads is the prompt.
    return this.#steers.slice(Math.max(this.listener.messagesRead - 1, 0))
  }

  async #converse(signal: AbortSignal): Promise<Outcome> {
    const { threadId, server } = this.#thread
    signal.throwIfAborted()
    this.events.send({ type: 'thread', threadId })
    const { turn } = await server.client.request('turn/start', buildTurnParams(this.#thread, this.#spec))
    this.codexTurnId = turn.id
    this.events.send({ type: 'steerable', steer: this.#steerer(turn.id) })
    const { failure } = await this.listener.ended
    return failure === undefined ? { exitCode: 0, signal: null } : failed(codexFailure(failure))
  }

  #steerer(expectedTurnId: string): Steer {
    const { threadId, server } = this.#thread
    return async (text) => {
      const accepted = await server.client
        .request('turn/steer', { threadId, expectedTurnId, input: [textInput(text)] })
        .then(() => true, logged('Codex refused a steer', false))
      // Codex can accept a steer just as the turn ends. The model never gets that one, so it counts as too late.
      if (!accepted || server.client.listener !== this.listener) return false
      this.#steers.push(text)
      return true
    }
  }

  async #interrupt(): Promise<void> {
    const { threadId, server } = this.#thread
    if (this.codexTurnId === undefined) return
    server.client
      .request('turn/interrupt', { threadId, turnId: this.codexTurnId })
      .catch(logged('Codex did not confirm an interruption before it was stopped'))
    await Promise.race([this.listener.ended, delay(INTERRUPT_GRACE_MS)])
  }
}

const failed = (cause: unknown): Outcome => ({ exitCode: 1, signal: null, error: BridgeError.from(cause) })
