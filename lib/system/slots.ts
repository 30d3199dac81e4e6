/** Limits how much work runs at once. */
import PQueue from 'p-queue'

export class Slots {
  readonly #queue: PQueue

  constructor(count: number) {
    this.#queue = new PQueue({ concurrency: count })
  }

  resize(count: number): void {
    this.#queue.concurrency = count
  }

  /** Waits for a free slot, and returns the function that frees it. `signal` ends only the wait. */
  take(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted()
    // Given `signal` itself, p-queue would free the slot of work that is still stopping.
    const waiting = new AbortController()
    const leave = (): void => waiting.abort(signal.reason)
    signal.addEventListener('abort', leave)
    return new Promise((resolve, reject) => {
      const hold = (): Promise<void> => {
        signal.removeEventListener('abort', leave)
        return new Promise((free) => resolve(free))
      }
      this.#queue.add(hold, { signal: waiting.signal }).catch(reject)
    })
  }
}
