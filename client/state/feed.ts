/** One workspace's event stream, shared by everything on the page that follows it. */
import { batch, signal } from '@preact/signals'
import type { BridgeEvent } from '../../lib/contract/responses.ts'

const FIRST_RETRY_MS = 500
const LAST_RETRY_MS = 5000

export interface FeedListener {
  onEvent(event: BridgeEvent): void
  /** The stream has opened. What happened before is not replayed, so it has to be read. */
  onOpen(): void
}

/**
 * A browser allows six connections to a host across all its tabs. So the stream is open only while it has
 * listeners and the page is visible.
 */
export class Feed {
  readonly lost = signal(false)
  readonly #url: string
  readonly #listeners = new Set<FeedListener>()
  readonly #arrived: BridgeEvent[] = []
  #source: EventSource | undefined
  #retry: ReturnType<typeof setTimeout> | undefined
  #retryMs = FIRST_RETRY_MS

  constructor(url: string) {
    this.#url = url
  }

  subscribe(listener: FeedListener): () => void {
    this.#listeners.add(listener)
    document.addEventListener('visibilitychange', this.#reconcile)
    this.#reconcile()
    return () => {
      this.#listeners.delete(listener)
      if (this.#listeners.size === 0) document.removeEventListener('visibilitychange', this.#reconcile)
      this.#reconcile()
    }
  }

  readonly #reconcile = (): void => {
    clearTimeout(this.#retry)
    if (this.#listeners.size > 0 && !document.hidden) this.#source ??= this.#connect()
    else this.#disconnect()
  }

  #connect(): EventSource {
    const source = new EventSource(this.#url)
    source.onopen = () => {
      this.#retryMs = FIRST_RETRY_MS
      this.lost.value = false
      for (const listener of this.#listeners) listener.onOpen()
    }
    source.onmessage = ({ data }) => {
      if (this.#arrived.push(JSON.parse(data)) === 1) requestAnimationFrame(this.#deliver)
    }
    // EventSource's own retry gives up for good on an error status, which a restarting DSH sends.
    source.onerror = () => {
      this.#disconnect()
      this.lost.value = true
      this.#retry = setTimeout(this.#reconcile, this.#retryMs)
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS)
    }
    return source
  }

  /** Once a frame, just before it is painted: a burst of deltas is drawn once, and none is shown later for it. */
  readonly #deliver = (): void => {
    const events = this.#arrived.splice(0)
    batch(() => {
      for (const event of events) for (const listener of this.#listeners) listener.onEvent(event)
    })
  }

  #disconnect(): void {
    this.#source?.close()
    this.#source = undefined
  }
}
