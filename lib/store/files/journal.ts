/**
 * Reads the journal of an unfinished turn: its progress, one event a line, the line's number being its `seq`.
 * It is how other processes follow the turn, and what is left of the turn after a crash.
 */
import { closeSync, readSync } from 'node:fs'
import { type Item, Progress } from '../../contract/items.ts'
import { applyProgress } from '../../contract/progress.ts'
import { tryJson } from '../../system/json.ts'
import { LineSplitter } from '../../system/lines.ts'
import { openRegular } from './io.ts'

const CHUNK_BYTES = 64 * 1024

export class JournalReader {
  readonly #fd: number | undefined
  readonly #arrived: Progress[] = []
  readonly #lines = new LineSplitter((line) => {
    const progress = tryJson(Progress, line ?? '')
    if (progress) this.#arrived.push(progress)
  })

  /** An absent journal is an empty one. */
  constructor(path: string) {
    this.#fd = openRegular(path)?.fd
  }

  /** The items that a journal adds up to. It holds one chunk at a time, however much a command printed. */
  static replay(path: string): { items: Item[]; seq: number } {
    const reader = new JournalReader(path)
    let items: Item[] = []
    let seq = 0
    try {
      while (reader.#readChunk()) {
        seq += reader.#arrived.length
        items = reader.#arrived.splice(0).reduce(applyProgress, items)
      }
      return { items, seq }
    } finally {
      reader.close()
    }
  }

  /** The whole lines written since the last call. */
  read(): Progress[] {
    while (this.#readChunk());
    return this.#arrived.splice(0)
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd)
  }

  /** `false` at the end of the file. */
  #readChunk(): boolean {
    if (this.#fd === undefined) return false
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
    const size = readSync(this.#fd, chunk)
    if (size > 0) this.#lines.push(chunk.subarray(0, size))
    return size > 0
  }
}
