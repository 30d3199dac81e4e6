/** Runs work one at a time per key, in the order given. */
import PQueue from 'p-queue'

export class Lanes {
  readonly #queues = new Map<string, PQueue>()

  run<T>(key: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    let queue = this.#queues.get(key)
    if (queue === undefined) {
      queue = new PQueue({ concurrency: 1 })
      queue.addEventListener('idle', () => this.#queues.delete(key))
      this.#queues.set(key, queue)
    }
    return enqueue(queue, work, signal)
  }
}

/**
 * `signal` takes waiting work out of the queue. Work that has begun keeps its place until it has
 * stopped, where p-queue's own `signal` would give the place away at once.
 */
export async function enqueue<T>(queue: PQueue, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted()
  const waiting = new AbortController()
  const leave = (): void => waiting.abort(signal?.reason)
  signal?.addEventListener('abort', leave, { once: true })
  const begin = (): Promise<T> => {
    signal?.removeEventListener('abort', leave)
    return work()
  }
  return queue.add(begin, { signal: waiting.signal })
}
