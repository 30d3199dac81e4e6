/** One turn of this process, from the queue to its final record. No error in it goes further than that record. */
import type { Steer, TurnPort } from '../../codex/engine.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Turn } from '../../contract/turn.ts'
import type { Image } from '../../store/store.ts'
import { enqueue } from '../../system/lanes.ts'
import type { Workspace } from '../workspace.ts'
import { Approvals } from './approvals.ts'
import { type Executed, execute, type Job, neverRan } from './execution.ts'
import { turnEvent } from './outcome.ts'
import { Recorder } from './recorder.ts'
import type { Caller, Settled } from './settle.ts'

export interface Plan extends Settled, Job {
  readonly images: readonly Image[]
  readonly approvalKey: string | undefined
  readonly caller: Caller
  /** Takes a steer that the turn ended without reading. */
  readonly resend: (text: string) => void
}

export class Run {
  readonly workspace: Workspace
  readonly id: string
  readonly conversationId: string
  readonly approvals: Approvals
  /** Rejects when the turn could not be recorded, and so never runs. */
  readonly accepted: Promise<void>
  readonly #plan: Plan
  readonly #recorder: Recorder
  readonly #stop = new AbortController()
  readonly #signal: AbortSignal
  readonly #steer = Promise.withResolvers<Steer | undefined>()
  readonly #finished = Promise.withResolvers<Turn>()
  #endedAt: number | undefined
  #timer: NodeJS.Timeout | undefined
  /** The turn's final record. It never rejects. */
  readonly finished = this.#finished.promise

  constructor(workspace: Workspace, plan: Plan) {
    const { bridge } = workspace
    this.workspace = workspace
    this.id = plan.turn.id
    this.conversationId = plan.turn.meta.conversationId
    this.#plan = plan
    this.#signal = AbortSignal.any([
      this.#stop.signal,
      bridge.signal,
      ...(plan.caller.signal ? [plan.caller.signal] : []),
    ])
    this.#recorder = new Recorder(workspace, plan.turn, (fault) => this.#stop.abort(fault))
    this.approvals = new Approvals(
      plan.attended ? plan.approvalKey : undefined,
      bridge.options.approvalTimeoutMs,
      (item) => this.#recorder.progress({ type: 'item', item }),
    )
    bridge.runs.set(this.id, this)
    this.accepted = workspace.store.addTurn(plan.turn, plan.images)
    this.accepted.then(
      () => this.#queue(),
      () => this.#leave(plan.turn),
    )
  }

  get turn(): Turn {
    return this.#recorder.turn
  }

  cancel(): void {
    this.#stop.abort()
  }

  /** `false` when the turn ended first. */
  async steer(text: string): Promise<boolean> {
    const steered = (await (await this.#steer.promise)?.(text)) ?? false
    if (steered) this.#recorder.note('steer', text)
    return steered
  }

  async #queue(): Promise<void> {
    const { workspace } = this
    workspace.feed.emit(turnEvent(this.turn))
    const work = async (): Promise<void> =>
      this.#finish(
        await enqueue(workspace.bridge.slots, () => execute(workspace, this.#plan, this.#port()), this.#signal),
      )
    await workspace.inOrder(this.conversationId, work, this.#signal).catch((cause) => this.#finish(neverRan(cause)))
  }

  #port(): TurnPort {
    const recorder = this.#recorder
    return {
      signal: this.#signal,
      begin: () => {
        this.#signal.throwIfAborted()
        if (this.#timer === undefined) this.#begin()
      },
      thread: (threadId) => threadId !== this.turn.meta.threadId && recorder.update({ threadId }),
      progress: (progress) => recorder.progress(progress),
      warn: (text) => recorder.note('warning', text),
      log: (stream, line) => recorder.log(stream, line),
      ask: (ask, withdrawn) => this.approvals.ask(ask, withdrawn),
      completed: (facts) => {
        this.#endedAt ??= Date.now()
        recorder.expect({ ...facts, state: 'done', exit_code: 0, duration_s: this.#seconds() })
      },
      steerable: this.#steer.resolve,
    }
  }

  #begin(): void {
    const { options, catalog } = this.workspace.bridge
    this.#recorder.start()
    for (const warning of this.#plan.warnings) this.#recorder.note('warning', warning)
    // Loads beside the turn what its end will need.
    if (this.#plan.settings.reasoning === null) catalog.all().catch(() => {})
    this.#timer = setTimeout(() => {
      const warning = this.turn.items.at(-1)
      const lastWord = warning?.type === 'warning' ? ` Its last warning: ${warning.text}.` : ''
      const message = `Codex did not finish in ${options.timeoutMs / 1000} s and was stopped.${lastWord}`
      this.#stop.abort(new BridgeError('timeout', `${message} Continue the conversation, or raise the timeout.`))
    }, options.timeoutMs)
  }

  async #finish({ exitCode, signal, error, facts, unheard }: Executed): Promise<void> {
    clearTimeout(this.#timer)
    const { aborted, reason } = this.#signal
    // A stop that came after Codex had completed the turn changes nothing.
    const stopped = aborted && error !== undefined
    const failure = stopped ? (reason instanceof BridgeError ? reason : undefined) : error
    this.#endedAt ??= Date.now()
    const turn = await this.#recorder.finish({
      ...facts,
      state: failure ? (failure.code === 'interrupted' ? 'interrupted' : 'failed') : stopped ? 'cancelled' : 'done',
      exit_code: exitCode,
      duration_s: this.#seconds(),
      ...(signal && { signal }),
      ...(failure && { error: failure.message, errorCode: failure.code }),
    })
    this.#leave(turn)
    this.workspace.feed.emit(turnEvent(turn))
    if (!aborted) for (const text of unheard) this.#plan.resend(text)
  }

  #seconds(): number | null {
    const { startedAt } = this.turn.meta
    return startedAt === null || this.#endedAt === undefined ? null : (this.#endedAt - startedAt) / 1000
  }

  #leave(turn: Turn): void {
    this.workspace.bridge.runs.delete(this.id)
    this.#steer.resolve(undefined)
    this.#finished.resolve(turn)
  }
}
