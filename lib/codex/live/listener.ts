/** Listens to app-server for the length of one turn. */
import type { FileChange, Item } from '../../contract/items.ts'
import { clipOutput } from '../../contract/progress.ts'
import type { Listener, ServerRequest } from '../app-server/client.ts'
import { OVERLONG_LINE, type TurnPort } from '../engine.ts'
import type { Stream } from '../launch/process.ts'
import { askOf, responseOf } from './asks.ts'
import { type Place, parseNotification } from './events.ts'

/** A command can print megabytes a second, of which only the end is ever shown. */
const OUTPUT_BATCH_MS = 40

export class TurnListener implements Listener {
  /** How many of the user's messages Codex has read. */
  heard = 0
  /** The commands that have begun and not ended. */
  readonly commands = new Set<string>()
  readonly #port: TurnPort
  readonly #place: Place
  readonly #end = Promise.withResolvers<{ readonly turnId: string; readonly failure: string | undefined }>()
  readonly #patches = new Map<string, FileChange[]>()
  readonly #asking = new Map<string | number, AbortController>()
  readonly #output = new Map<string, string>()
  #timer: NodeJS.Timeout | undefined

  /** Settles when Codex has ended the turn, with what went wrong if anything did. */
  readonly ended = this.#end.promise

  constructor(port: TurnPort, place: Place) {
    this.#port = port
    this.#place = place
  }

  line(stream: Stream, line: string | null): void {
    if (line === null) this.#port.warn(OVERLONG_LINE)
    else this.#port.log(stream, line)
  }

  notification(method: string, params: unknown): void {
    const event = parseNotification(method, params, this.#place)
    if (event === undefined) return
    switch (event.type) {
      case 'heard':
        this.heard++
        break
      case 'warning':
        this.#port.warn(event.text)
        break
      case 'withdrawn':
        this.#asking.get(event.requestId)?.abort()
        break
      case 'ended':
        this.#end.resolve(event)
        break
      case 'outputDelta':
        this.#output.set(event.itemId, clipOutput((this.#output.get(event.itemId) ?? '') + event.text).output)
        this.#timer ??= setTimeout(() => this.#flush(), OUTPUT_BATCH_MS)
        break
      default:
        if (event.type === 'item') this.#note(event.item)
        this.#flush()
        this.#port.progress(event)
    }
  }

  async request(request: ServerRequest): Promise<object | undefined> {
    const asking = new AbortController()
    this.#asking.set(request.id, asking)
    const verdict = await this.#port.ask(askOf(request, this.#patches), asking.signal)
    this.#asking.delete(request.id)
    return responseOf(request.method, verdict)
  }

  close(): void {
    this.#flush()
    for (const asking of this.#asking.values()) asking.abort()
  }

  #note(item: Item): void {
    if (item.type === 'fileChange') this.#patches.set(item.id, item.changes)
    else if (item.type === 'command' && item.status === 'running') this.commands.add(item.id)
    else this.commands.delete(item.id)
  }

  #flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    for (const [itemId, text] of this.#output) this.#port.progress({ type: 'outputDelta', itemId, text })
    this.#output.clear()
  }
}
