/** The worker thread that reads, indexes and copies every store, so that none of that work holds DSH's event loop. */
import { parentPort } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { onLog } from '../system/log.ts'
import { storeFailure } from './files/io.ts'
import type { RecordIds } from './index/record-ids.ts'
import { OpenStore, type StoreAddress } from './open-store.ts'

/** What the worker can call on the main thread. */
export interface MainSide {
  changed(root: string, ids: RecordIds): void
  log(message: string): void
}

const stores = new Map<string, OpenStore>()

const workerSide = {
  /** Rejects with an `ErrorBody`: an error's own fields do not survive the trip. */
  async ask(address: StoreAddress, method: keyof OpenStore, args: unknown[]): Promise<unknown> {
    const { root } = address
    const store = stores.get(root) ?? new OpenStore(address, (ids) => void main.changed(root, ids))
    stores.set(root, store)
    try {
      // `touch` must take effect before the questions that follow it.
      if (method !== 'touch') await store.restoreIfLostDuringTurn()
      return await Reflect.apply(store[method], store, args)
    } catch (error) {
      throw storeFailure(root, error).toJSON()
    }
  },

  /** Closes a store, unless it has work in the background. Returns whether it did. */
  async release(root: string): Promise<boolean> {
    const store = stores.get(root)
    if (store?.isBusy()) return false
    stores.delete(root)
    await store?.close()
    return true
  },

  async close(): Promise<void> {
    await Promise.all(Array.from(stores.values(), (store) => store.close()))
  },
}
export type WorkerSide = typeof workerSide

const main = createBirpc<MainSide, WorkerSide>(workerSide, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
  eventNames: ['changed', 'log'],
})
onLog((message) => void main.log(message))
