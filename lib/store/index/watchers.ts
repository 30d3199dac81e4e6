/** Watches a store's folders, and gathers which records were written since it was last asked. */
import { existsSync, type FSWatcher, watch } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { HANDOFF_FILE } from '../files/layout.ts'
import { addFile, INDEXED_FOLDERS, noIds, type RecordIds } from './indexer.ts'

/** The entries of the root whose change calls for a look at the store. Of the others, only a removal does. */
const ROOT_ENTRIES: readonly string[] = [HANDOFF_FILE, ...INDEXED_FOLDERS]

export class Watchers {
  readonly #watchers: FSWatcher[] = []
  #written = noIds()
  #logged = noIds()

  /** `onEvent` is told whether the entry was removed. */
  constructor(root: string, onEvent: (removed: boolean) => void) {
    const report = (...path: string[]): void => onEvent(!existsSync(join(...path)))
    // The workspace is watched too: another process may be the one that creates the store.
    this.#watch(dirname(root), (name) => name === basename(root) && report(root))
    this.#watch(root, (name) => {
      if (ROOT_ENTRIES.includes(name) || !existsSync(join(root, name))) report(root, name)
    })
    for (const folder of INDEXED_FOLDERS) {
      this.#watch(join(root, folder), (name) => {
        if (addFile(folder === 'logs' ? this.#logged : this.#written, folder, name)) report(root, folder, name)
      })
    }
  }

  /** `logged` are the turns whose log grew, which happens all the time and seldom matters. */
  take(): { written: RecordIds; logged: ReadonlySet<string> } {
    const taken = { written: this.#written, logged: this.#logged.turns }
    this.#written = noIds()
    this.#logged = noIds()
    return taken
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close()
  }

  #watch(directory: string, listener: (name: string) => void): void {
    try {
      this.#watchers.push(watch(directory, (_event, name) => listener(name ?? '')).on('error', () => {}))
    } catch {
      // The folder is absent, or the system is out of watchers. Scans stand in.
    }
  }
}
