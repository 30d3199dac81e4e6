/** What all workspaces of one process share, and how it all ends. */
import { setMaxListeners } from 'node:events'
import { realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Changes } from '../changes/index.ts'
import { Codex } from '../codex/index.ts'
import type { Options } from '../config.ts'
import { BridgeError } from '../contract/errors.ts'
import { Readers, Store } from '../store/store.ts'
import { Hosts } from '../system/hosts.ts'
import { Locks } from '../system/locks.ts'
import { logged } from '../system/log.ts'
import { Slots } from '../system/slots.ts'
import { stateDirectory } from '../system/state-directory.ts'
import { Feeds } from './events/feeds.ts'
import type { Sessions } from './partner/sessions.ts'
import { ActiveTurns } from './turn/active-turns.ts'
import { Approvers } from './turn/approvers.ts'
import type { Workspace } from './workspace.ts'

export interface ProcessInfo {
  readonly env: NodeJS.ProcessEnv
  readonly insideDsh: boolean
  readonly sessions?: Sessions
}

export class Bridge {
  readonly turns = new ActiveTurns()
  readonly #process: ProcessInfo
  readonly #stateDirectory: string
  readonly #hosts: Hosts
  readonly #locks: Locks
  readonly #slots: Slots
  readonly #changes: Changes
  readonly #readers = new Readers()
  readonly #approvers = new Approvers()
  readonly #feeds = new Feeds()
  /** One for each config that this bridge has had. An earlier one may still run a turn. */
  readonly #codexes: Codex[] = []
  readonly #work = new Set<Promise<unknown>>()
  readonly #closing = new AbortController()
  #configured: Pick<Workspace, 'options' | 'codex'>
  /** Aborts when the bridge begins to close. */
  readonly closing: AbortSignal = this.#closing.signal

  /** Touches neither the disk nor Codex. */
  constructor(options: Options, process: ProcessInfo) {
    this.#process = process
    this.#stateDirectory = stateDirectory(process.env)
    this.#hosts = new Hosts(this.#stateDirectory)
    this.#locks = new Locks(this.#stateDirectory, this.#hosts)
    this.#changes = new Changes({
      stateDirectory: this.#stateDirectory,
      locks: this.#locks,
      hosts: this.#hosts,
      env: process.env,
    })
    this.#slots = new Slots(options.maxParallel)
    this.#configured = { options, codex: this.#createCodex(options) }
    setMaxListeners(0, this.closing)
  }

  get options(): Options {
    return this.#configured.options
  }

  /** Later requests get the new options. Turns that were accepted earlier finish under the ones that they began with. */
  configure(options: Options): void {
    this.#configured = { options, codex: this.#createCodex(options) }
    this.#slots.resize(options.maxParallel)
  }

  /** Two spellings of one directory give the same workspace. */
  workspace(directory: string): Workspace {
    const path = realDirectory(directory)
    if (path === undefined) throw new BridgeError('invalid', `The workspace ${directory} is not a directory.`)
    const workspace: Workspace = {
      ...this.#configured,
      path,
      store: new Store(path, this.#readers, this.#stateDirectory),
      changes: this.#changes,
      turns: this.turns,
      approvers: this.#approvers,
      slots: this.#slots,
      hosts: this.#hosts,
      locks: this.#locks,
      sessions: this.#process.sessions,
      env: this.#process.env,
      stateDirectory: this.#stateDirectory,
      closing: this.closing,
      track: (work) => this.#track(work),
      emit: (event) => this.#feeds.emit(path, event),
      subscribe: (subscriber) => this.#feeds.subscribe(workspace, subscriber),
    }
    return workspace
  }

  /** A Codex that a killed process left running holds its thread, and spends quota. */
  cleanUpAfterDeadHosts(): void {
    const cleaning = this.#hosts.stopOrphans().then(() => this.#locks.removeDeadTickets())
    void this.#track(cleaning.catch(logged('The locks of dead processes could not be removed')))
  }

  /** Stops every turn, and resolves once each is recorded and no Codex of ours runs. */
  async close(): Promise<void> {
    const message = 'The bridge was shut down before the turn ended. Send it again.'
    this.#closing.abort(new BridgeError('interrupted', message))
    await Promise.all(this.turns.all().map((turn) => turn.finished))
    await Promise.all(this.#codexes.map((codex) => codex.close()))
    while (this.#work.size > 0) await Promise.allSettled(this.#work)
    this.#feeds.close()
    await this.#changes.close()
    await this.#readers.close()
    await this.#hosts.close()
  }

  #createCodex(options: Options): Codex {
    const installPrefix = join(this.#stateDirectory, 'codex')
    const codex = new Codex({ ...options, ...this.#process, installPrefix }, this.#hosts, this.#locks)
    this.#codexes.push(codex)
    return codex
  }

  #track<T>(work: Promise<T>): Promise<T> {
    const forget = (): void => void this.#work.delete(work)
    this.#work.add(work)
    work.then(forget, forget)
    return work
  }
}

/** `undefined` when it is not a directory. */
export function realDirectory(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined
  } catch {
    return undefined
  }
}
