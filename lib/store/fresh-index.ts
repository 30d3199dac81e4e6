/**
 * Keeps one store's index usable and current: a full scan when it opens, then file watchers, with an
 * occasional scan for the drives where watchers stay silent. A damaged index is rebuilt.
 */
import { type FSWatcher, lstatSync, rmSync, type Stats, watch } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import { BridgeError } from '../contract/errors.ts'
import { stampOf } from './files.ts'
import { IndexDb, isIndexFault } from './index-db.ts'
import { addFile, INDEXED_FOLDERS, Indexer, noIds, type RecordIds } from './indexer.ts'
import { HANDOFF_FILE, type Layout } from './layout.ts'

const WATCH_SETTLE_MS = 20
/** The pause between scans grows with the store, so that they take about one part in a hundred of the time. */
const RESCAN_BASE_MS = 2000
const RESCAN_MS_PER_RECORD = 3

/** What to try in turn: the index as it is, a new one, and one in memory for a disk that is full or read-only. */
const REMEDIES = ['keep', 'rebuild', 'memory'] as const
type Remedy = (typeof REMEDIES)[number]

interface Opened {
  readonly indexer: Indexer
  readonly watchers: readonly FSWatcher[]
  /** Which directories and which index file were opened. */
  readonly identity: string
  readonly firstScan: Promise<void>
}

const identityOf = (stats: Stats | undefined): string => (stats ? `${stats.ino}.${stats.birthtimeMs}` : '')

export class FreshIndex {
  readonly #layout: Layout
  readonly #onChange: (changed: RecordIds) => void
  #opened: Opened | undefined
  #touched = noIds()
  #timer: NodeJS.Timeout | undefined
  #scanned = { handoff: '', folders: '', nextAt: 0 }

  constructor(layout: Layout, onChange: (changed: RecordIds) => void) {
    this.#layout = layout
    this.#onChange = onChange
  }

  /** Runs a query on an index that reflects the files. With `thorough`, it does not rely on the watchers. */
  async query<T>(read: (indexer: Indexer) => T, thorough = false): Promise<T> {
    // Lets the watchers report what happened before this request was made.
    await yieldToOthers()
    for (let level = 0; ; ) {
      let opened: Opened | undefined
      try {
        opened = this.#current(REMEDIES[level] ?? 'memory')
        await opened.firstScan
        await this.#rescan(opened.indexer, thorough)
        if (opened !== this.#opened) continue
        this.#flush(opened.indexer)
        return read(opened.indexer)
      } catch (error) {
        // Another query replaced the index under this one.
        if (opened && opened !== this.#opened) continue
        // A query's own refusal, such as a bad cursor, is no reason to open the index anew.
        if (!(error instanceof BridgeError)) this.close()
        if (!isIndexFault(error) || ++level === REMEDIES.length) throw error
      }
    }
  }

  /** Marks records as changed. They are indexed before the next query. */
  touch(kind: keyof RecordIds, ids: readonly string[]): void {
    for (const id of ids) this.#touched[kind].add(id)
    this.#schedule()
  }

  close(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    for (const watcher of this.#opened?.watchers ?? []) watcher.close()
    this.#opened?.indexer.index.close()
    this.#opened = undefined
  }

  #current(remedy: Remedy): Opened {
    const folders = this.#layout.inspect()
    const identity = (): string =>
      [...folders, lstatSync(this.#layout.index, { throwIfNoEntry: false })].map(identityOf).join()
    if (this.#opened?.identity === identity()) return this.#opened
    const reopening = this.#scanned.nextAt > 0
    this.close()
    // Looking at a workspace does not create its store.
    const [root] = folders
    const file = root && remedy !== 'memory' ? this.#indexFile(remedy) : ':memory:'
    const indexer = new Indexer(this.#layout, new IndexDb(file, identityOf(root)))
    const watchers = this.#watch()
    this.#opened = { indexer, watchers, identity: identity(), firstScan: this.#scan(indexer, reopening) }
    return this.#opened
  }

  #indexFile(remedy: Remedy): string {
    const files = ['', '-journal', '-wal', '-shm'].map((suffix) => this.#layout.index + suffix)
    try {
      this.#layout.hideFromGit()
      const linked = files.some((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile() === false)
      if (linked || remedy === 'rebuild') for (const file of files) rmSync(file, { force: true })
      return this.#layout.index
    } catch {
      return ':memory:'
    }
  }

  #watch(): FSWatcher[] {
    return ['' as const, ...INDEXED_FOLDERS].flatMap((folder) => {
      try {
        return watch(join(this.#layout.root, folder), (_event, name) => {
          if (folder !== '' && name !== null) addFile(this.#touched, folder, name)
          if (folder !== '' || name === HANDOFF_FILE) this.#schedule()
        }).on('error', () => {})
      } catch {
        return [] // The folder is absent, or the system is out of watchers. Scans stand in.
      }
    })
  }

  #schedule(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      // A fault here meets the next caller's query too, and is reported there.
      this.query(() => {}).catch(() => {})
    }, WATCH_SETTLE_MS)
  }

  /** Reports touched records even when their rows are current: another process may have indexed them first. */
  #flush(indexer: Indexer): void {
    const touched = this.#touched
    this.#touched = noIds()
    const conversations = new Set([...touched.conversations, ...indexer.update(touched).conversations])
    for (const id of touched.turns) {
      const turn = indexer.index.turn(id)
      if (turn) conversations.add(turn.conversationId)
    }
    this.#report({ turns: touched.turns, conversations })
  }

  async #rescan(indexer: Indexer, thorough: boolean): Promise<void> {
    const now = this.#stamps()
    const moved = now.folders !== this.#scanned.folders
    if (now.handoff !== this.#scanned.handoff || (moved && thorough)) await this.#scan(indexer, true)
    else if (moved && Date.now() > this.#scanned.nextAt) this.#scan(indexer, true).catch(() => {})
  }

  async #scan(indexer: Indexer, report: boolean): Promise<void> {
    const scanned = { ...this.#stamps(), nextAt: Infinity }
    this.#scanned = scanned
    const records = await indexer.scan(report ? (changed) => this.#report(changed) : undefined)
    scanned.nextAt = Date.now() + RESCAN_BASE_MS + records * RESCAN_MS_PER_RECORD
  }

  #stamps(): { handoff: string; folders: string } {
    const stamp = (name: string): string => stampOf(join(this.#layout.root, name))
    return { handoff: stamp(HANDOFF_FILE), folders: INDEXED_FOLDERS.map(stamp).join() }
  }

  #report(changed: RecordIds): void {
    if (changed.conversations.size > 0) this.#onChange(changed)
  }
}
