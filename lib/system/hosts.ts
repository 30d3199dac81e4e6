/**
 * Which bridge processes are alive, and which Codex processes each has started.
 * A host is a directory with a lock that it holds for life, and one empty file per child: `<pid>-<start time>`.
 */
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { isLocked, type Lock, lockFile } from './locks.ts'
import { stopOrphan } from './process-tree.ts'
import { stateFailure } from './state-directory.ts'

/** A host makes its directory a moment before it locks it. */
const NEWBORN_MS = 60_000

export class Hosts {
  /** This process's id. */
  readonly id = randomUUID()
  readonly #directory: string
  #lock: Promise<Lock> | undefined

  constructor(stateDirectory: string) {
    this.#directory = join(stateDirectory, 'hosts')
  }

  /** Makes this host alive to others. It must precede any record that names `id`, and any `track`. */
  async enlist(): Promise<void> {
    this.#lock ??= lockFile(this.#lockFile(this.id)).catch((error: unknown) => {
      this.#lock = undefined
      throw error
    })
    await this.#lock
  }

  /** `id` comes from a store, so it may be anything. */
  isAlive(id: string | undefined): boolean {
    const known = z.uuid().safeParse(id)
    return known.success && isLocked(this.#lockFile(known.data))
  }

  /** Records a child that has just started, and returns how to forget it. */
  track(pid: number): () => void {
    const file = join(this.#directory, this.id, `${pid}-${Date.now()}`)
    try {
      writeFileSync(file, '')
    } catch (cause) {
      throw stateFailure(file, cause)
    }
    // A record that stays behind is harmless: its start time will match no process.
    return () => void rm(file, { force: true }).catch(() => {})
  }

  /** Stops the children of every dead host. */
  async stopOrphans(): Promise<void> {
    const ids = await readdir(this.#directory).catch(() => [])
    await Promise.allSettled(ids.filter((id) => id !== this.id).map((id) => this.#clear(id)))
  }

  async close(): Promise<void> {
    const lock = await this.#lock?.catch(() => undefined)
    if (lock === undefined) return
    lock.release()
    await rm(join(this.#directory, this.id), { recursive: true, force: true }).catch(() => {})
  }

  async #clear(id: string): Promise<void> {
    const directory = join(this.#directory, id)
    // Listed before the host is judged: a child on this list was started under the lock.
    const children = (await readdir(directory)).filter((name) => /^\d+-\d+$/.test(name))
    if (this.isAlive(id)) return
    await Promise.all(
      children.map((name) => {
        const [pid, startedAt] = name.split('-')
        return stopOrphan({ pid: Number(pid), startedAt: Number(startedAt) })
      }),
    )
    if (children.length > 0 || Date.now() - (await stat(directory)).mtimeMs > NEWBORN_MS) {
      await rm(directory, { recursive: true, force: true })
    }
  }

  #lockFile(id: string): string {
    return join(this.#directory, id, 'alive')
  }
}
