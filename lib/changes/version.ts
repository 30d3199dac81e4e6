/** What a path held at one moment, and a change from one such state to another. */
import { hash } from 'node:crypto'
import type { Gap } from '../contract/changes.ts'
import type { Name } from './names.ts'

export interface Version {
  readonly kind: 'file' | 'link'
  /** The permission bits. A link has none. */
  readonly mode: number
  readonly size: number
  /** The id of the blob with its exact bytes, or with a link's target. `null` when they were not saved. */
  readonly oid: string | null
}

/** `null` means that there is no file. */
export interface Change {
  readonly name: Name
  readonly from: Version | null
  readonly to: Version | null
  /** The other name of a renamed file. */
  readonly pair?: Name
}

export interface FolderChanges {
  readonly added: readonly Name[]
  readonly removed: readonly Name[]
}

export interface ChangeSet {
  readonly changes: readonly Change[]
  readonly folders: FolderChanges
  readonly gaps: readonly Gap[]
}

export function hashBlob(content: Buffer): string {
  return hash('sha1', Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]))
}

/** Content that was not saved is the same as nothing else. */
export function isSame(a: Version | null, b: Version | null): boolean {
  if (a === null || b === null) return a === b
  return a.oid !== null && a.oid === b.oid && a.kind === b.kind && a.mode === b.mode
}

export const isSaved = ({ from, to }: Change): boolean => from?.oid !== null && to?.oid !== null
export const reverse = (change: Change): Change => ({ ...change, from: change.to, to: change.from })
export const byName = (a: Change, b: Change): number => (a.name < b.name ? -1 : 1)
