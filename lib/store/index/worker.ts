/** The worker thread that reads and indexes every store, so that none of that work holds DSH's event loop. */
import { parentPort } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { storeFailure } from '../files/io.ts'
import type { RecordIds } from './indexer.ts'
import { Reader } from './reader.ts'

export interface HostSide {
  changed(root: string, ids: RecordIds): void
}

const readers = new Map<string, Reader>()

const workerSide = {
  /** Rejects with an `ErrorBody`: an error's own fields do not survive the trip. */
  async ask(root: string, method: keyof Reader, args: unknown[], heard: boolean): Promise<unknown> {
    const reader = readers.get(root) ?? new Reader(root, (ids) => void host.changed(root, ids))
    readers.set(root, reader)
    reader.setHeard(heard)
    try {
      return await Reflect.apply(reader[method], reader, args)
    } catch (error) {
      throw storeFailure(root, error).toJSON()
    }
  },

  close(): void {
    for (const reader of readers.values()) reader.close()
  },
}
export type WorkerSide = typeof workerSide

const host = createBirpc<HostSide, WorkerSide>(workerSide, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
  eventNames: ['changed'],
})
