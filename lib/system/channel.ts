/** Carries values from callbacks to a `for await` loop. */
import { Readable } from 'node:stream'

export class Channel<Value extends object> implements AsyncIterable<Value> {
  readonly #stream = new Readable({ objectMode: true, read() {} })
  #closed = false

  /** A value that is sent after `close` is dropped. */
  send(value: Value): void {
    if (!this.#closed) this.#stream.push(value)
  }

  /** Ends the loop, after the values that were sent so far. */
  close(): void {
    if (!this.#closed) this.#stream.push(null)
    this.#closed = true
  }

  [Symbol.asyncIterator](): AsyncIterator<Value> {
    return this.#stream[Symbol.asyncIterator]()
  }
}
