/** Sends on the steps of one live turn, and remembers what the rest of the turn needs to know of them. */
import type { FileChange, Item, Progress } from '../../contract/items.ts'
import { clipOutput } from '../../contract/progress.ts'
import { markAsStopped } from '../steps.ts'

/** A command can print megabytes a second, of which only the end is ever shown. */
const OUTPUT_BATCH_MS = 40

type Delta = Exclude<Progress, { type: 'item' }>

export class LiveSteps {
  usedTools = false
  isStopping = false
  /** The model that answered, when the service chose another one. */
  reroutedTo: string | undefined
  /** The ids of the commands that have begun and not ended. */
  readonly openCommands = new Set<string>()
  /** The changes of each patch, by the id of its step. */
  readonly patches = new Map<string, FileChange[]>()
  readonly #send: (progress: Progress) => void
  readonly #openTexts = new Map<string, 'message' | 'reasoning'>()
  readonly #unsentOutput = new Map<string, string>()
  #unsentText: Delta | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(send: (progress: Progress) => void) {
    this.#send = send
  }

  show(item: Item): void {
    this.usedTools ||= item.type !== 'message' && item.type !== 'reasoning'
    this.#openTexts.delete(item.id)
    if (item.type === 'reroute' && !item.agentId) this.reroutedTo = item.to
    if (item.type === 'fileChange') this.patches.set(item.id, item.changes)
    if (item.type === 'command' && item.status === 'running') this.openCommands.add(item.id)
    else this.openCommands.delete(item.id)
    this.flush()
    this.#send({ type: 'item', item: this.isStopping ? markAsStopped(item) : item })
  }

  /** Pieces of a text that arrive together go on as one, since each is written to disk and to every subscriber. */
  addText(delta: Delta): void {
    const { type, itemId, text } = delta
    if (type === 'outputDelta') {
      this.#unsentOutput.set(itemId, clipOutput((this.#unsentOutput.get(itemId) ?? '') + text).output)
      this.#timer ??= setTimeout(() => this.flush(), OUTPUT_BATCH_MS)
      return
    }
    this.#openTexts.set(itemId, type === 'delta' ? 'message' : 'reasoning')
    const unsent = this.#unsentText
    if (unsent?.itemId === itemId) {
      this.#unsentText = { ...unsent, text: unsent.text + text }
      return
    }
    this.flush()
    this.#unsentText = delta
    setImmediate(() => this.flush())
  }

  /** After a broken stream the model writes its text again, as a new item. */
  takeBackOpenTexts(): void {
    for (const [id, type] of this.#openTexts) this.show({ type, id, text: '' })
  }

  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.#unsentText) this.#send(this.#unsentText)
    this.#unsentText = undefined
    for (const [itemId, text] of this.#unsentOutput) this.#send({ type: 'outputDelta', itemId, text })
    this.#unsentOutput.clear()
  }
}
