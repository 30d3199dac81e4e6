/** Gives a turn to its engine, and sees to it that a thread has one writer. */
import type { Locks } from '../system/locks.ts'
import { type TurnEnd, type TurnPort, type TurnSpec, threadLock } from './engine.ts'
import { runExec } from './exec/engine.ts'
import type { Codex } from './launch/program.ts'
import { runLive } from './live/engine.ts'
import { LiveThreads } from './live/threads.ts'

export class Engines {
  readonly #codex: Codex
  readonly #locks: Locks
  readonly #live: LiveThreads

  constructor(codex: Codex, locks: Locks, liveIdleMs: number) {
    this.#codex = codex
    this.#locks = locks
    this.#live = new LiveThreads(codex, locks, liveIdleMs)
  }

  /** Resolves once Codex has stopped working on the turn. Rejects only when it never began to. */
  run(spec: TurnSpec, port: TurnPort): Promise<TurnEnd> {
    if (spec.settings.engine === 'live') return runLive(this.#live, spec, port)
    const exec = (): Promise<TurnEnd> => runExec(this.#codex, spec, port)
    return spec.threadId === null ? exec() : this.holding(spec.threadId, exec, port.signal)
  }

  /** Does `work` while no bridge process has the thread loaded or runs a turn on it. */
  async holding<T>(threadId: string, work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    await this.#live.release(threadId)
    return this.#locks.holding(threadLock(threadId), work, signal)
  }

  close(): Promise<void> {
    return this.#live.close()
  }
}
