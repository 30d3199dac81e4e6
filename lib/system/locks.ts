/**
 * Locks between processes, which the operating system frees when their holder dies.
 * Node has no file locks of its own, so each is an exclusive transaction on an empty SQLite file.
 */
import { hash } from 'node:crypto'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { stateFailure } from './state-directory.ts'

const RETRY_MS = 25

export interface Lock {
  /** Whether someone has waited for it since it was taken. */
  wanted(): boolean
  release(): void
}

const isBusy = (error: unknown): boolean => error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY'

/** Windows refuses one of two processes that touch the wish file at once. It is only a hint, and is renewed. */
function attempt(change: () => void): void {
  try {
    change()
  } catch {}
}

function tryLock(file: string): Lock | undefined {
  const wish = `${file}.wanted`
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  const database = new Database(file, { timeout: 0 })
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    database.close()
    if (!isBusy(error)) throw error
    attempt(() => writeFileSync(wish, ''))
    return undefined
  }
  attempt(() => rmSync(wish, { force: true }))
  return { wanted: () => existsSync(wish), release: () => void database.close() }
}

export async function lockFile(file: string, signal?: AbortSignal): Promise<Lock> {
  for (;;) {
    signal?.throwIfAborted()
    try {
      const lock = tryLock(file)
      if (lock) return lock
    } catch (cause) {
      throw stateFailure(file, cause)
    }
    // The jitter parts two processes that keep getting in each other's way.
    await delay(RETRY_MS * (1 + Math.random()))
  }
}

/** Only reads, so that two who ask at once do not take each other for the holder. */
export function isLocked(file: string): boolean {
  let database: Database.Database | undefined
  try {
    database = new Database(file, { timeout: 0, readonly: true })
    database.pragma('schema_version')
    return false
  } catch (error) {
    return isBusy(error)
  } finally {
    database?.close()
  }
}

/** Locks by name, shared by all of one user's bridge processes. */
export class Locks {
  readonly #directory: string

  constructor(stateDirectory: string) {
    this.#directory = join(stateDirectory, 'locks')
  }

  acquire(name: string, signal?: AbortSignal): Promise<Lock> {
    return lockFile(join(this.#directory, hash('sha256', name).slice(0, 32)), signal)
  }

  async holding<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const lock = await this.acquire(name, signal)
    try {
      return await work()
    } finally {
      lock.release()
    }
  }
}
