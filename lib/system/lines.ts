/** Splits bytes into lines. Unlike `readline` and execa, it bounds the memory that one line can take. */

const NEWLINE = 0x0a
const MAX_LINE_BYTES = 32 * 1024 * 1024

export class LineSplitter {
  #parts: Buffer[] = []
  #bytes = 0
  readonly #onLine: (line: string | null) => void
  readonly #maxBytes: number

  /** `onLine` gets `null` in the place of a line that was too long. Empty lines are skipped. */
  constructor(onLine: (line: string | null) => void, maxBytes = MAX_LINE_BYTES) {
    this.#onLine = onLine
    this.#maxBytes = maxBytes
  }

  push(chunk: Buffer): void {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.#keep(chunk.subarray(start, end))
      this.flush()
      start = end + 1
    }
    this.#keep(chunk.subarray(start))
  }

  /** Ends the current line. */
  flush(): void {
    const line = this.#bytes > this.#maxBytes ? null : Buffer.concat(this.#parts).toString().replace(/\r$/, '')
    this.#parts = []
    this.#bytes = 0
    if (line !== '') this.#onLine(line)
  }

  #keep(part: Buffer): void {
    this.#bytes += part.length
    if (this.#bytes > this.#maxBytes) this.#parts = []
    else this.#parts.push(part)
  }
}
