/** The host's side of the worker thread, which starts with the first question and again after a crash. */
import { EventEmitter } from 'node:events'
import { extname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { type BirpcReturn, createBirpc } from 'birpc'
import { BridgeError, type ErrorBody } from '../../contract/errors.ts'
import type { RecordIds } from './indexer.ts'
import type { Reader } from './reader.ts'
import type { HostSide, WorkerSide } from './worker.ts'

const WORKER = join(import.meta.dirname, `worker${extname(import.meta.filename)}`)

export type Answer<Method extends keyof Reader> = Promise<Awaited<ReturnType<Reader[Method]>>>

const shuttingDown = (): BridgeError =>
  new BridgeError('interrupted', 'The bridge is shutting down. Try again once it is back.')

/** Emits a store's root when records in it have changed, whoever changed them. */
export class Readers extends EventEmitter<Record<string, [RecordIds]>> {
  #thread: { readonly worker: Worker; readonly rpc: BirpcReturn<WorkerSide, HostSide> } | undefined
  #closed = false

  async ask<Method extends keyof Reader>(
    root: string,
    method: Method,
    args: Parameters<Reader[Method]>,
  ): Answer<Method> {
    if (this.#closed) throw shuttingDown()
    try {
      return (await this.#rpc().ask(root, method, args, this.listenerCount(root) > 0)) as Awaited<Answer<Method>>
    } catch (cause) {
      if (this.#closed) throw shuttingDown()
      if (cause instanceof Error) throw BridgeError.from(cause)
      const { code, error } = cause as ErrorBody
      throw new BridgeError(code, error)
    }
  }

  async close(): Promise<void> {
    this.#closed = true
    const thread = this.#thread
    await thread?.rpc.close().catch(() => {})
    await thread?.worker.terminate()
  }

  #rpc(): BirpcReturn<WorkerSide, HostSide> {
    if (this.#thread) return this.#thread.rpc
    // DSH's own Node flags are not for this thread.
    const worker = new Worker(WORKER, { execArgv: [] })
    const rpc = createBirpc<WorkerSide, HostSide>(
      { changed: (root, ids) => void this.emit(root, ids) },
      { post: (message) => worker.postMessage(message), on: (listener) => worker.on('message', listener), timeout: -1 },
    )
    const lost = (cause: Error): void => {
      if (this.#thread?.worker === worker) this.#thread = undefined
      rpc.$close(cause)
    }
    worker.on('error', lost).on('exit', () => lost(new Error('the store reader stopped')))
    this.#thread = { worker, rpc }
    return rpc
  }
}
