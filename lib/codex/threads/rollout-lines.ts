/** Reads the lines of a rollout, a file that can be 700 MB long: backward from its end, or forward as it grows. */
import { createReadStream } from 'node:fs'
import { open } from 'node:fs/promises'
import { LineSplitter } from '../../system/lines.ts'

const CHUNK_BYTES = 256 * 1024
/** A line names its time and its type within this many bytes. */
export const HEAD_BYTES = 200
const MAX_LINE_BYTES = 8 * 1024 * 1024

/** When Codex wrote the line. */
export function parseLineTime(line: string): number {
  return Date.parse(/"timestamp":"([^"]+)"/.exec(line.slice(0, HEAD_BYTES))?.[1] ?? '')
}

/** Reads what Codex appends to a rollout. */
export class RolloutTail {
  readonly #path: string
  readonly #lines: LineSplitter
  readonly #arrived: string[] = []
  #offset: number

  constructor(path: string, offset: number, wanted: RegExp) {
    this.#path = path
    this.#offset = offset
    this.#lines = new LineSplitter((line) => {
      if (line && wanted.test(line.slice(0, HEAD_BYTES))) this.#arrived.push(line)
    })
  }

  get offset(): number {
    return this.#offset
  }

  /** The wanted lines that were completed since the last call. */
  async *read(): AsyncGenerator<string> {
    for await (const chunk of createReadStream(this.#path, { start: this.#offset, highWaterMark: CHUNK_BYTES })) {
      this.#offset += chunk.length
      this.#lines.push(chunk)
      yield* this.#arrived.splice(0)
    }
  }
}

/** Looks only at how each line begins, and reads whole just those that are wanted. */
export async function* readLinesBackward(path: string, wanted: RegExp): AsyncGenerator<string> {
  const file = await open(path)
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES + HEAD_BYTES)
    let lineEnd = (await file.stat()).size
    for (let chunkEnd = lineEnd; chunkEnd > 0; chunkEnd -= CHUNK_BYTES) {
      const position = Math.max(chunkEnd - CHUNK_BYTES, 0)
      // The bytes past the chunk hold the head of a line that begins at its end.
      await file.read(buffer, 0, buffer.length, position)
      for (const start of lineStarts(buffer.subarray(0, chunkEnd - position), position === 0)) {
        const length = lineEnd - position - start
        lineEnd -= length
        const head = buffer.toString('latin1', start, start + Math.min(length, HEAD_BYTES))
        if (length > MAX_LINE_BYTES || !wanted.test(head)) continue
        yield (await file.read(Buffer.alloc(length), 0, length, lineEnd)).buffer.toString()
      }
    }
  } finally {
    await file.close()
  }
}

/** Last first. */
function lineStarts(chunk: Buffer, beginsFile: boolean): number[] {
  const starts = beginsFile ? [0] : []
  for (let at = chunk.indexOf(0x0a); at !== -1; at = chunk.indexOf(0x0a, at + 1)) starts.push(at + 1)
  return starts.reverse()
}
