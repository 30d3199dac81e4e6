/**
 * Reads the journal of an unfinished turn: its progress, one event a line, the line's number being its `seq`.
 * It is how other processes follow the turn, and what is left of the turn after a crash.
 */
import { closeSync, readSync } from 'node:fs'
import { Progress } from '../contract/items.ts'
import { tryJson } from '../system/json.ts'
import { LineSplitter } from '../system/lines.ts'
import { openRegular } from './files.ts'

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

  static readAll(path: string): Progress[] {
    const reader = new JournalReader(path)
    try {
      return reader.read()
    } finally {
      reader.close()
    }
  }

  /** The whole lines written since the last call. */
  read(): Progress[] {
    while (this.#fd !== undefined) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
      const size = readSync(this.#fd, chunk)
      if (size === 0) break
      this.#lines.push(chunk.subarray(0, size))
    }
    return this.#arrived.splice(0)
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd)
  }
}
