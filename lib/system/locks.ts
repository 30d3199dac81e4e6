/**
 * Named locks that all of one user's bridge processes share. They are given out in the order in which they were
 * asked for. Each holder and each waiter has a ticket, which is an empty file named `<lock>.<number>.<host>`.
 * The lowest ticket holds the lock. A ticket is removed on release, or by a waiter who finds that its host has died.
 */
import { hash } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Hosts } from './hosts.ts'
import { logOnce } from './log.ts'
import { stateFailure } from './state-directory.ts'

const POLL_MS = 25
const NUMBER_DIGITS = 12

export interface Ticket {
  /** Resolves once this ticket holds the lock. Release the ticket even when this rejects. */
  wait(signal?: AbortSignal): Promise<void>
  /** Whether someone else is waiting for the lock. */
  hasWaiters(): boolean
  release(): void
}

export class Locks {
  readonly #directory: string
  readonly #hosts: Hosts
  readonly #ownTickets = new Set<string>()
  /** Emits the name of a ticket of this process when it is released. */
  readonly #released = new EventEmitter().setMaxListeners(0)

  constructor(stateDirectory: string, hosts: Hosts) {
    this.#directory = join(stateDirectory, 'tickets')
    this.#hosts = hosts
  }

  /** Takes a place in the lock's queue, now. */
  enqueue(name: string): Ticket {
    const lock = hash('sha256', name).slice(0, 32)
    const ticket = this.#draw(lock)
    this.#ownTickets.add(ticket)
    return {
      wait: (signal) => this.#wait(lock, ticket, signal),
      hasWaiters: () => this.#list(lock).some((other) => other > ticket),
      release: () => {
        if (!this.#ownTickets.delete(ticket)) return
        this.#remove(ticket)
        this.#released.emit(ticket)
      },
    }
  }

  async acquire(name: string, signal?: AbortSignal): Promise<Ticket> {
    const ticket = this.enqueue(name)
    try {
      await ticket.wait(signal)
      return ticket
    } catch (error) {
      ticket.release()
      throw error
    }
  }

  async holding<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const ticket = await this.acquire(name, signal)
    try {
      return await work()
    } finally {
      ticket.release()
    }
  }

  /** Removes the tickets of dead hosts, also those that nobody waits behind. */
  removeDeadTickets(): void {
    for (const ticket of this.#list('')) if (!this.#isInUse(ticket)) this.#remove(ticket)
  }

  #draw(lock: string): string {
    this.#hosts.register()
    try {
      mkdirSync(this.#directory, { recursive: true, mode: 0o700 })
      for (;;) {
        const number = Number(this.#list(lock).at(-1)?.split('.')[1] ?? 0) + 1
        const ticket = `${lock}.${String(number).padStart(NUMBER_DIGITS, '0')}.${this.#hosts.id}`
        writeFileSync(join(this.#directory, ticket), '')
        // A higher ticket that was written meanwhile may hold the lock already, so ours must not go before it.
        if (this.#list(lock).every((other) => other <= ticket)) return ticket
        this.#remove(ticket)
      }
    } catch (cause) {
      throw stateFailure(this.#directory, cause)
    }
  }

  async #wait(lock: string, ticket: string, signal: AbortSignal | undefined): Promise<void> {
    const dead = new Set<string>()
    for (;;) {
      signal?.throwIfAborted()
      const ahead = this.#list(lock).findLast((other) => other < ticket && !dead.has(other))
      if (ahead === undefined) return
      if (this.#ownTickets.has(ahead))
        await once(this.#released, ahead, { signal }).catch(() => signal?.throwIfAborted())
      else if (this.#isInUse(ahead)) await delay(POLL_MS)
      else {
        dead.add(ahead)
        this.#remove(ahead)
      }
    }
  }

  #isInUse(ticket: string): boolean {
    const host = ticket.split('.')[2]
    return host === this.#hosts.id ? this.#ownTickets.has(ticket) : this.#hosts.isAlive(host)
  }

  /** Lowest first. */
  #list(lock: string): string[] {
    return (existsSync(this.#directory) ? readdirSync(this.#directory) : [])
      .filter((name) => name.startsWith(lock))
      .sort()
  }

  #remove(ticket: string): void {
    try {
      rmSync(join(this.#directory, ticket), { force: true, maxRetries: 3 })
    } catch (error) {
      logOnce('A lock file could not be removed', error)
    }
  }
}
