/**
 * Keeps one store's index usable and current: a full scan when it opens, then file watchers, with an
 * occasional scan for the drives where watchers stay silent. A damaged index is rebuilt.
 */
import { lstatSync, rmSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import { BridgeError } from '../../contract/errors.ts'
import { RecordId } from '../../contract/settings.ts'
import { stampOf } from '../files/io.ts'
import { HANDOFF_FILE, type Layout } from '../files/layout.ts'
import { IndexDb } from './index-db.ts'
import { INDEXED_FOLDERS, Indexer, noIds, type RecordIds } from './indexer.ts'
import { isIndexFault, PAGE_BYTES } from './sql.ts'
import { Watchers } from './watchers.ts'

const WATCH_SETTLE_MS = 20
/** With nobody to tell, indexing can wait, and leave the processor to a Codex that is starting. */
const UNHEARD_SETTLE_MS = 1000
/** Someone may be removing the whole store, and fails if the index is written meanwhile. */
const REMOVAL_SETTLE_MS = 1000
/** The pause between scans grows with the store, so that they take about one part in a hundred of the time. */
const RESCAN_BASE_MS = 2000
const RESCAN_MS_PER_RECORD = 3

/** What to try in turn: the index as it is, a new one, and one in memory for a disk that is full or read-only. */
const REMEDIES = ['keep', 'rebuild', 'memory'] as const
type Remedy = (typeof REMEDIES)[number]

interface Opened {
  readonly indexer: Indexer
  readonly watchers: Watchers
  /** Which directories and which index file were opened. */
  readonly identity: string
  /** The latest scan that no query may overtake. */
  ready: Promise<void>
}

const identityOf = (stats: Stats | undefined): string => (stats ? `${stats.ino}.${stats.birthtimeMs}` : '')

export class FreshIndex {
  readonly #layout: Layout
  readonly #onChange: (changed: RecordIds) => void
  #opened: Opened | undefined
  #touched = noIds()
  #timer: NodeJS.Timeout | undefined
  #removals = 0
  #heard = false
  /** The latest scan, and how the store was when it began. */
  #scanned = { handoff: '', folders: '', nextAt: 0, done: Promise.resolve() }

  constructor(layout: Layout, onChange: (changed: RecordIds) => void) {
    this.#layout = layout
    this.#onChange = onChange
  }

  /** Runs a query on an index that reflects the files. With `thorough`, it does not rely on the watchers. */
  async query<T>(read: (indexer: Indexer) => T, thorough = false): Promise<T> {
    await hearWatchers()
    return this.#run(read, thorough)
  }

  /** Marks records as changed. They are indexed before the next query. */
  touch(kind: keyof RecordIds, ids: readonly string[]): void {
    for (const id of ids) if (RecordId.safeParse(id).success) this.#touched[kind].add(id)
    // The bridge's own removals need no long wait.
    this.#unschedule()
    this.#schedule()
  }

  /** Says, ahead of a question, whether anyone listens for changes. */
  setHeard(heard: boolean): void {
    if (heard && !this.#heard) this.#unschedule()
    this.#heard = heard
  }

  close(): void {
    this.#unschedule()
    this.#opened?.watchers.close()
    this.#opened?.indexer.index.sql.close()
    this.#opened = undefined
  }

  async #run<T>(read: (indexer: Indexer) => T, thorough: boolean): Promise<T> {
    for (let level = 0; ; ) {
      let opened: Opened | undefined
      try {
        opened = this.#current(REMEDIES[level] ?? 'memory')
        await opened.ready
        if (opened === this.#opened) await this.#rescan(opened, thorough)
        if (opened !== this.#opened) continue
        this.#flush(opened)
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
    const watchers = new Watchers(this.#layout.root, (removed) => this.#schedule(removed))
    this.#opened = { indexer, watchers, identity: identity(), ready: this.#scan(indexer, reopening) }
    // A folder that was made while the watchers were being set has none yet.
    if (folders.includes(undefined)) this.#schedule()
    return this.#opened
  }

  #indexFile(remedy: Remedy): string {
    const files = ['', '-journal', '-wal', '-shm'].map((suffix) => this.#layout.index + suffix)
    try {
      this.#layout.hideFromGit()
      if (remedy === 'rebuild' || files.some(isLink) || isCutShort(this.#layout.index))
        for (const file of files) rmSync(file, { force: true })
      return this.#layout.index
    } catch {
      return ':memory:'
    }
  }

  #schedule(afterRemoval = false): void {
    const refresh = async (): Promise<void> => {
      this.#timer = undefined
      const removals = this.#removals
      await hearWatchers()
      // A fault here meets the next caller's query too, and is reported there.
      if (this.#removals === removals) await this.#run(() => {}, false).catch(() => {})
    }
    if (afterRemoval) {
      this.#removals++
      this.#unschedule()
    }
    const settleMs = this.#heard ? WATCH_SETTLE_MS : UNHEARD_SETTLE_MS
    this.#timer ??= setTimeout(refresh, afterRemoval ? REMOVAL_SETTLE_MS : settleMs)
  }

  #unschedule(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }

  /** Reports touched records even when their rows are current: another process may have indexed them first. */
  #flush({ indexer, watchers }: Opened): void {
    const { written, logged } = watchers.take()
    const threadless = [...logged].filter((id) => indexer.index.turn(id)?.threadId === null)
    const turns = new Set([...this.#touched.turns, ...written.turns, ...threadless])
    const conversations = new Set([...this.#touched.conversations, ...written.conversations])
    this.#touched = noIds()
    if (turns.size + conversations.size === 0) return
    this.#onChange({ turns, conversations: indexer.update({ turns, conversations }) })
  }

  async #rescan(opened: Opened, thorough: boolean): Promise<void> {
    const now = this.#stamps()
    const moved = now.folders !== this.#scanned.folders
    if (now.handoff !== this.#scanned.handoff) opened.ready = this.#scan(opened.indexer, true)
    else if (moved && (thorough || Date.now() > this.#scanned.nextAt)) this.#scan(opened.indexer, true).catch(() => {})
    await (thorough ? this.#scanned.done : opened.ready)
  }

  #scan(indexer: Indexer, report: boolean): Promise<void> {
    const stamps = this.#stamps()
    const done = indexer.scan(report ? this.#onChange : undefined).then((records) => {
      scanned.nextAt = Date.now() + RESCAN_BASE_MS + records * RESCAN_MS_PER_RECORD
    })
    const scanned = { ...stamps, nextAt: Infinity, done }
    this.#scanned = scanned
    return done
  }

  #stamps(): { handoff: string; folders: string } {
    const stamp = (name: string): string => stampOf(join(this.#layout.root, name))
    return { handoff: stamp(HANDOFF_FILE), folders: INDEXED_FOLDERS.map(stamp).join() }
  }
}

/** Between these two the event loop polls, so the watchers report all that has happened so far. */
async function hearWatchers(): Promise<void> {
  await yieldToOthers()
  await yieldToOthers()
}

/** SQLite writes in place, so a hard link would carry its writes out of the store too. */
function isLink(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false })
  return stats !== undefined && (!stats.isFile() || stats.nlink > 1)
}

/** SQLite notices missing pages, but fills the rest of a cut page with zeros. */
function isCutShort(file: string): boolean {
  return (lstatSync(file, { throwIfNoEntry: false })?.size ?? 0) % PAGE_BYTES !== 0
}
