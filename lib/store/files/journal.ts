/**
 * Reads the journal of an unfinished turn: its progress, one event a line, the line's number being its `seq`.
 * It is how other processes follow the turn, and what is left of the turn after a crash.
 */
import { closeSync, readSync } from 'node:fs'
import { z } from 'zod'
import { type Item, Progress } from '../../contract/items.ts'
import { applyProgress } from '../../contract/progress.ts'
import { tryJson } from '../../system/json.ts'
import { LineSplitter } from '../../system/lines.ts'
import { logOnce } from '../../system/log.ts'
import { openRegular } from './io.ts'
import { parseItem } from './turn-record.ts'

const CHUNK_BYTES = 64 * 1024

const Line = z.union([z.object({ type: z.literal('item'), item: z.unknown() }), Progress])

export class JournalReader {
  readonly #path: string
  #position = 0
  #lineCount = 0
  #arrived: Progress[] = []
  readonly #lines = new LineSplitter((text) => {
    const line = tryJson(Line, text ?? '')
    this.#lineCount++
    if (line === undefined) logOnce("A line of a turn's journal could not be read")
    else if (line.type !== 'item') this.#arrived.push(line)
    else this.#arrived.push({ type: 'item', item: parseItem(line.item, `unknown-${this.#lineCount}`) })
  })

  /** An absent journal is an empty one. */
  constructor(path: string) {
    this.#path = path
  }

  /** The items that a journal adds up to. It holds one chunk at a time, however much a command printed. */
  static replay(path: string): { items: Item[]; seq: number } {
    const reader = new JournalReader(path)
    let items: Item[] = []
    let seq = 0
    reader.#readChunks(() => {
      seq += reader.#arrived.length
      items = reader.#arrived.splice(0).reduce(applyProgress, items)
    })
    return { items, seq }
  }

  /** The whole lines written since the last call. */
  read(): Progress[] {
    this.#readChunks()
    return this.#arrived.splice(0)
  }

  /** Opens the file each time, because a restored store has another file under the same name. */
  #readChunks(afterEach?: () => void): void {
    const file = openRegular(this.#path)
    if (file === undefined) return
    try {
      while (this.#position < file.size) {
        const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
        const size = readSync(file.fd, chunk, { position: this.#position })
        if (size === 0) break
        this.#position += size
        this.#lines.push(chunk.subarray(0, size))
        afterEach?.()
      }
    } finally {
      closeSync(file.fd)
    }
  }
}
