/** Keeps one unfinished turn: in memory, on disk and in the event feed, in step with each other. */
import { isDeepStrictEqual } from 'node:util'
import type { Stream } from '../../codex/launch/process.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Item, Progress } from '../../contract/items.ts'
import { applyProgress, replyOf } from '../../contract/progress.ts'
import { type Turn, type TurnMeta, turnOf } from '../../contract/turn.ts'
import type { Draft } from '../../store/files/io.ts'
import type { TurnLog } from '../../store/files/turn-log.ts'
import type { Workspace } from '../workspace.ts'
import { endedTurn, turnEvent } from './outcome.ts'

export class Recorder {
  readonly #workspace: Workspace
  readonly #prompt: string
  readonly #onFault: (error: BridgeError) => void
  #meta: TurnMeta
  #items: readonly Item[] = []
  #seq = 0
  #log: TurnLog | undefined
  #expected: { readonly turn: Turn; readonly draft: Promise<Draft | undefined> } | undefined
  #saving: Promise<void> = Promise.resolve()

  /** `onFault` hears of a write that failed while the turn ran. */
  constructor(workspace: Workspace, { meta, prompt }: Turn, onFault: (error: BridgeError) => void) {
    this.#workspace = workspace
    this.#meta = meta
    this.#prompt = prompt
    this.#onFault = onFault
  }

  get turn(): Turn {
    const items = this.#items
    return turnOf({ meta: this.#meta, prompt: this.#prompt, items, reply: replyOf(items), seq: this.#seq })
  }

  start(): void {
    this.#log = this.#workspace.store.openLog(this.#meta.id)
    this.update({ state: 'running', startedAt: Date.now() })
  }

  /** Saves in the background, so that Codex does not wait for the disk. */
  update(changes: Partial<TurnMeta>): void {
    this.#meta = { ...this.#meta, ...changes }
    const { turn } = this
    this.#saving = this.#saving
      .then(() => this.#workspace.store.saveTurn(turn))
      .catch((error: unknown) => this.#onFault(BridgeError.from(error)))
    this.#workspace.feed.emit(turnEvent(turn))
  }

  progress(progress: Progress): void {
    if (this.#log === undefined) return
    this.#items = applyProgress(this.#items, progress)
    this.log('journal', JSON.stringify(progress))
    const { conversationId, id: turnId } = this.#meta
    this.#workspace.feed.emit({ ...progress, conversationId, turnId, seq: ++this.#seq })
  }

  /** Adds a step of our own. */
  note(type: 'warning' | 'steer', text: string): void {
    this.progress({ type: 'item', item: { type, id: `${type}-${this.#seq + 1}`, text } })
  }

  log(stream: Stream | 'journal', line: string): void {
    try {
      this.#log?.append(stream, line)
    } catch (error) {
      this.#onFault(BridgeError.from(error))
    }
  }

  /** Drafts the likely final record. Nothing of it shows unless `finish` comes to the same. */
  expect(changes: Partial<TurnMeta>): void {
    if (this.#log === undefined) return
    const turn = endedTurn(this.turn, changes)
    this.#expected ??= { turn, draft: this.#workspace.store.draftTurn(turn).catch(() => undefined) }
  }

  /** Never rejects: a turn that cannot be saved still reaches its caller, as a failure that holds the reply. */
  async finish(changes: Partial<TurnMeta>): Promise<Turn> {
    this.#log?.close()
    this.#log = undefined
    await this.#saving
    const turn = endedTurn(this.turn, changes)
    const draft = await this.#expected?.draft
    const asExpected = isDeepStrictEqual(turn, this.#expected?.turn)
    try {
      if (!asExpected) await draft?.discard()
      await this.#workspace.store.saveTurn(turn, asExpected ? draft : undefined)
      return turn
    } catch (cause) {
      const { message, code } = BridgeError.from(cause)
      return endedTurn(turn, { state: 'failed', error: message, errorCode: code })
    }
  }
}
