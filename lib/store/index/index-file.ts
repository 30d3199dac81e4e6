/** Chooses the file that a store's index lives in, and tells when that file or the store was replaced. */
import { hash } from 'node:crypto'
import { lstatSync, rmSync, type Stats } from 'node:fs'
import { logOnce } from '../../system/log.ts'
import type { Layout } from '../files/layout.ts'
import { IndexDb } from './index-db.ts'
import { PAGE_BYTES } from './sql.ts'

/** What to try in turn: the index as it is, a new one, and one in memory for a disk that is full or read-only. */
export const REMEDIES = ['keep', 'rebuild', 'memory'] as const
export type Remedy = (typeof REMEDIES)[number]

/** `root` is `undefined` when there is no store. Looking at a workspace does not create one. */
export function openIndex(layout: Layout, root: Stats | undefined, remedy: Remedy): IndexDb {
  const file = root && remedy !== 'memory' ? chooseFile(layout, remedy) : ':memory:'
  return new IndexDb(file, hash('sha1', `${layout.root}\n${root?.ino}`))
}

/**
 * Changes when one of `folders`, or the index file, is replaced. Birth times are no part of it: some file systems
 * give a new one after every write.
 */
export function identify(layout: Layout, folders: readonly (Stats | undefined)[]): string {
  return [...folders, lstatSync(layout.index, { throwIfNoEntry: false })].map((stats) => stats?.ino).join()
}

function chooseFile(layout: Layout, remedy: Remedy): string {
  const files = ['', '-journal', '-wal', '-shm'].map((suffix) => layout.index + suffix)
  try {
    layout.hideFromGit()
    if (remedy === 'rebuild' || files.some(isLink) || isCutShort(layout.index)) {
      for (const file of files) rmSync(file, { force: true })
    }
    return layout.index
  } catch (error) {
    logOnce('The index cannot be written, so it is kept in memory', error)
    return ':memory:'
  }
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
