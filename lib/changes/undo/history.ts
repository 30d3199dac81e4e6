/** Which of a turn's changes are undone, and the exact way back from there. */
import { join } from 'node:path'
import { type Name, showName } from '../names.ts'
import { type Folder, hashKey, listDirectory, readState, undoFile, writeState } from '../state.ts'
import { type Change, type FolderChanges, isSame, reverse } from '../version.ts'
import { holds, removeDrafts } from './write.ts'

interface FileState {
  readonly isUndone: boolean
  /** The change that turns `isUndone` round. After a merge it holds the user's edits, so they come back exactly. */
  readonly next: Change
}

interface Stored {
  readonly files: readonly FileState[]
  readonly folders?: FolderChanges
  /** The steps of an undo or a redo that has begun. Only the disk can say which of them were made. */
  readonly pending?: readonly { readonly wanted: Change; readonly step: Change }[]
  /** The files that the model was last told are undone, as callers see their names. */
  readonly told: readonly string[]
}

export class UndoHistory {
  readonly #file: string
  readonly #files: Map<Name, FileState>
  readonly #told: Set<string>
  /** The folders that the last undo really added or removed. */
  folders: FolderChanges | undefined

  private constructor(file: string, stored: Stored | undefined) {
    this.#file = file
    this.#files = new Map(stored?.files.map((state) => [state.next.name, state]))
    this.#told = new Set(stored?.told)
    this.folders = stored?.folders
  }

  /** The caller holds the folder's lock, so steps that are still pending were cut short by a crash. */
  static async open(folder: Folder, turnId: string): Promise<UndoHistory> {
    const file = undoFile(folder.state, turnId)
    const stored = await readState<Stored>(file)
    const history = new UndoHistory(file, stored)
    if (stored?.pending === undefined) return history
    for (const { wanted, step } of stored.pending) {
      if (await holds(folder.path, step.name, step.to)) history.noteStep(wanted, step)
    }
    await removeDrafts(
      folder.path,
      stored.pending.map(({ step }) => step),
    )
    await history.save()
    return history
  }

  isUndone(name: Name): boolean {
    return this.#files.get(name)?.isUndone ?? false
  }

  /** `change` is the turn's own. */
  findNext(change: Change): Change {
    return this.#files.get(change.name)?.next ?? reverse(change)
  }

  noteStep(wanted: Change, step: Change): void {
    // If the user had already done it by hand, the way back is the wanted change reversed.
    const next = reverse(isSame(step.from, step.to) ? wanted : step)
    this.#files.set(step.name, { isUndone: !this.isUndone(step.name), next })
  }

  listUndone(): Name[] {
    return [...this.#files.keys()].filter((name) => this.isUndone(name)).sort()
  }

  listUntold(): Omit<Notice, 'turnId'> {
    const undone = new Set(this.listUndone().map(showName))
    return {
      undone: [...undone].filter((path) => !this.#told.has(path)),
      redone: [...this.#told].filter((path) => !undone.has(path)),
    }
  }

  noteTold({ undone, redone }: Notice): void {
    for (const path of undone) this.#told.add(path)
    for (const path of redone) this.#told.delete(path)
  }

  save(pending?: Stored['pending']): Promise<void> {
    const stored: Stored = { files: [...this.#files.values()], folders: this.folders, pending, told: [...this.#told] }
    return writeState(this.#file, stored, { flush: true })
  }
}

/** What the user did to one turn's files since the model was last told. */
export interface Notice {
  readonly turnId: string
  readonly undone: readonly string[]
  readonly redone: readonly string[]
}

/** Those of the turns that were ever undone. Where nothing was, it costs one failed read, and asks for no ids. */
export async function listEverUndone(folder: Folder, listTurnIds: () => Promise<string[]>): Promise<string[]> {
  const files = new Set(await listDirectory(join(folder.state, 'undos')))
  return files.size === 0 ? [] : (await listTurnIds()).filter((turnId) => files.has(hashKey(turnId)))
}
