/** A worktree's changes since it began, and how much of them the workspace has been given. */
import { join } from 'node:path'
import type { Gap } from '../../contract/changes.ts'
import { Disk } from '../disk.ts'
import type { Objects } from '../git/objects.ts'
import { listParents, type Name } from '../names.ts'
import { compareWithSnapshot } from '../snapshot/after.ts'
import { type Context, readState, writeState } from '../state.ts'
import { byName, type Change, type FolderChanges, isSame, type Version } from '../version.ts'

export interface Line {
  readonly name: Name
  /** As the workspace had it when the worktree began. */
  readonly origin: Version | null
  /** As the worktree's snapshot has it. That differs from `origin` only in a fork. */
  readonly start: Version | null
  /** As the workspace was last given it. */
  readonly applied: Version | null
}

export interface Ledger {
  readonly lines: readonly (Line & { readonly now: Version | null })[]
  readonly folders: FolderChanges
  readonly gaps: readonly Gap[]
}

const ledgerFile = ({ directory }: Objects): string => join(directory, 'ledger.json')

export async function readLedger(context: Context, objects: Objects): Promise<Ledger> {
  const stored = (await readState<Line[]>(ledgerFile(objects))) ?? []
  const { changes, folders, gaps } = await compareWithSnapshot(context, objects)
  const lines = new Map(stored.map((line) => [line.name, { ...line, now: line.start }]))
  for (const { name, from, to } of changes) {
    lines.set(name, { name, origin: from, start: from, applied: from, ...lines.get(name), now: to })
  }
  return { lines: [...lines.values()], folders, gaps }
}

export function writeLedger(objects: Objects, lines: readonly Line[]): Promise<void> {
  return writeState(
    ledgerFile(objects),
    lines.map(({ name, origin, start, applied }) => ({ name, origin, start, applied })),
  )
}

/** How the worktree differs from how it began, or from what the workspace was last given. */
export function listSince({ lines }: Ledger, side: 'origin' | 'applied'): Change[] {
  const changes = lines.map((line) => ({ name: line.name, from: line[side], to: line.now }))
  return changes.filter(({ from, to }) => !isSame(from, to)).sort(byName)
}

/** The folders that `changes` add or remove. In a fork, or after an apply, the snapshot does not know all that went. */
export function listFolders({ folders }: Ledger, changes: readonly Change[], worktree: string): FolderChanges {
  const disk = new Disk(worktree)
  const emptied = changes.flatMap(({ name, to }) => (to === null ? listParents(name) : []))
  return {
    added: folders.added,
    removed: [...new Set([...folders.removed, ...emptied.filter((name) => !disk.isFolder(name))])],
  }
}
