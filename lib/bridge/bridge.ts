/** What all workspaces of one process share, and the end of it all. */
import { setMaxListeners } from 'node:events'
import { realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import PQueue from 'p-queue'
import { Engines } from '../codex/engines.ts'
import { Catalog } from '../codex/inspect/catalog.ts'
import { Codex } from '../codex/launch/program.ts'
import { History } from '../codex/threads/history.ts'
import type { Options } from '../config.ts'
import { BridgeError } from '../contract/errors.ts'
import { Readers } from '../store/index/readers.ts'
import { Hosts } from '../system/hosts.ts'
import { Lanes } from '../system/lanes.ts'
import { Locks } from '../system/locks.ts'
import { stateDirectory } from '../system/state-directory.ts'
import type { Run } from './turn/run.ts'
import { Workspace } from './workspace.ts'

export interface Host {
  readonly env: NodeJS.ProcessEnv
  readonly insideDsh: boolean
}

export class Bridge {
  readonly options: Options
  readonly stateDirectory: string
  readonly hosts: Hosts
  readonly locks: Locks
  readonly codex: Codex
  readonly catalog: Catalog
  readonly history: History
  readonly engines: Engines
  readonly readers = new Readers()
  readonly lanes = new Lanes()
  /** A turn holds one of these while it runs. */
  readonly slots: PQueue
  /** This process's unfinished turns, by id, in the order sent. */
  readonly runs = new Map<string, Run>()
  readonly #workspaces = new Map<string, Workspace>()
  readonly #work = new Set<Promise<unknown>>()
  readonly #closing = new AbortController()
  /** Aborts when the bridge begins to close. */
  readonly signal: AbortSignal = this.#closing.signal

  /** Touches neither the disk nor Codex. */
  constructor(options: Options, host: Host) {
    this.options = options
    this.stateDirectory = stateDirectory(host.env)
    this.hosts = new Hosts(this.stateDirectory)
    this.locks = new Locks(this.stateDirectory)
    this.codex = new Codex({ ...options, ...host, installPrefix: join(this.stateDirectory, 'codex') }, this.hosts)
    this.catalog = new Catalog(this.codex)
    this.history = new History(this.codex)
    this.engines = new Engines(this.codex, this.locks, options.liveIdleMs)
    this.slots = new PQueue({ concurrency: options.maxParallel })
    setMaxListeners(0, this.signal)
  }

  /** Two spellings of one directory give the same workspace. */
  workspace(directory: string): Workspace {
    const path = realDirectory(directory)
    if (path === undefined) throw new BridgeError('invalid', `The workspace ${directory} is not a directory.`)
    const workspace = this.#workspaces.get(path) ?? new Workspace(this, path)
    this.#workspaces.set(path, workspace)
    return workspace
  }

  /** Makes `close` wait for `work`. */
  track<T>(work: Promise<T>): Promise<T> {
    const forget = (): void => void this.#work.delete(work)
    this.#work.add(work)
    work.then(forget, forget)
    return work
  }

  /** Stops every turn, and resolves once each is recorded and no Codex of ours runs. */
  async close(): Promise<void> {
    this.#closing.abort(
      new BridgeError('interrupted', 'The bridge was shut down before the turn ended. Send it again.'),
    )
    await Promise.all([...this.runs.values()].map((run) => run.finished))
    await Promise.all([this.engines.close(), this.history.close()])
    await this.codex.close()
    while (this.#work.size > 0) await Promise.allSettled(this.#work)
    for (const workspace of this.#workspaces.values()) workspace.feed.close()
    await this.readers.close()
    await this.hosts.close()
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
