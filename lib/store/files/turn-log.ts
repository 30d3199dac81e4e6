/** The files that grow while a turn runs. Writes are synchronous, so what was reported is on disk when the host is killed. */
import { appendFileSync, closeSync, openSync } from 'node:fs'
import { storeFailure } from './io.ts'
import type { Layout } from './layout.ts'

export type Stream = 'stdout' | 'stderr' | 'journal'

export class TurnLog {
  readonly #root: string
  readonly #files = new Map<Stream, number>()

  constructor(layout: Layout, turnId: string) {
    this.#root = layout.root
    try {
      layout.prepare()
      // `x` fails on a link that was planted under the name.
      for (const stream of ['journal', 'stdout', 'stderr'] as const) {
        this.#files.set(stream, openSync(layout.file(stream, turnId), 'ax'))
      }
    } catch (cause) {
      this.close()
      throw storeFailure(this.#root, cause)
    }
  }

  append(stream: Stream, line: string): void {
    const fd = this.#files.get(stream)
    try {
      // Joining the two would copy a line that can be megabytes long. As bytes it counts toward V8's next
      // collection, which keeps the peak of memory about 10 MB lower under heavy output.
      if (fd !== undefined) for (const text of [line, '\n']) appendFileSync(fd, Buffer.from(text))
    } catch (cause) {
      throw storeFailure(this.#root, cause)
    }
  }

  close(): void {
    for (const fd of this.#files.values()) closeSync(fd)
    this.#files.clear()
  }
}
