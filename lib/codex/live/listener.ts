/** Listens to app-server for the length of one turn, and sends on what it says as the engine's events. */
import type { FileChange, Item } from '../../contract/items.ts'
import { clipOutput } from '../../contract/progress.ts'
import type { Channel } from '../../system/channel.ts'
import type { Listener, ServerRequest } from '../app-server/client.ts'
import type { EngineEvent, Verdict } from '../engine.ts'
import { buildAnswer, parseAsk } from './asks.ts'
import { parseNotification, type ThreadScope } from './events.ts'

/** A command can print megabytes a second, of which only the end is ever shown. */
const OUTPUT_BATCH_MS = 40

export class TurnListener implements Listener {
  /** How many of the user's messages Codex has read: the prompt, and then the steers. */
  messagesRead = 0
  usedTools = false
  /** The ids of the commands that have begun and not ended. */
  readonly openCommands = new Set<string>()
  readonly #events: Channel<EngineEvent>
  readonly #scope: ThreadScope
  readonly #end = Promise.withResolvers<{ readonly failure: string | undefined }>()
  readonly #patches = new Map<string, FileChange[]>()
  readonly #openRequests = new Map<string | number, AbortController>()
  readonly #unsentOutput = new Map<string, string>()
  #timer: NodeJS.Timeout | undefined

  /** Resolves when Codex has ended the turn, with what went wrong if anything did. */
  readonly ended = this.#end.promise

  constructor(events: Channel<EngineEvent>, scope: ThreadScope) {
    this.#events = events
    this.#scope = scope
  }

  notification(method: string, params: unknown): void {
    const event = parseNotification(method, params, this.#scope)
    if (event === undefined) return
    switch (event.type) {
      case 'messageRead':
        this.messagesRead++
        break
      case 'warning':
        this.#events.send(event)
        break
      case 'withdrawn':
        this.#openRequests.get(event.requestId)?.abort()
        break
      case 'ended':
        this.#end.resolve(event)
        break
      case 'outputDelta': {
        const { itemId, text } = event
        this.#unsentOutput.set(itemId, clipOutput((this.#unsentOutput.get(itemId) ?? '') + text).output)
        this.#timer ??= setTimeout(() => this.#sendOutput(), OUTPUT_BATCH_MS)
        break
      }
      default:
        if (event.type === 'item') this.#remember(event.item)
        this.#sendOutput()
        this.#events.send({ type: 'progress', progress: event })
    }
  }

  async request(request: ServerRequest): Promise<object | undefined> {
    const withdrawal = new AbortController()
    this.#openRequests.set(request.id, withdrawal)
    const ask = parseAsk(request, this.#patches)
    const verdict = await new Promise<Verdict>((answer) =>
      this.#events.send({ type: 'ask', ask, withdrawn: withdrawal.signal, answer }),
    )
    this.#openRequests.delete(request.id)
    return buildAnswer(request.method, verdict)
  }

  close(): void {
    this.#sendOutput()
    for (const withdrawal of this.#openRequests.values()) withdrawal.abort()
  }

  #remember(item: Item): void {
    this.usedTools ||= item.type !== 'message'
    if (item.type === 'fileChange') this.#patches.set(item.id, item.changes)
    else if (item.type === 'command' && item.status === 'running') this.openCommands.add(item.id)
    else this.openCommands.delete(item.id)
  }

  #sendOutput(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    for (const [itemId, text] of this.#unsentOutput) {
      this.#events.send({ type: 'progress', progress: { type: 'outputDelta', itemId, text } })
    }
    this.#unsentOutput.clear()
  }
}
