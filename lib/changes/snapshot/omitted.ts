/** Tells whether the files outside a snapshot changed. Every write, creation and removal moves some file's `ctime`. */
import type { Gap } from '../../contract/changes.ts'
import { logOnce } from '../../system/log.ts'
import type { Disk } from '../disk.ts'
import { isPrivate, type Name, showName } from '../names.ts'
import { visitAll } from '../pace.ts'
import type { Omission } from './walk.ts'

/** Past this many files, the check goes on only for a share of the time that the turn took. */
export const ALWAYS_CHECKED = 20_000
const SHARE_OF_TURN = 0.1
const MAX_CHECK_MS = 3000

/** `Date.now()` drops the fraction of a millisecond that a file's time has. */
export const isNewer = (changedAt: number, than: number): boolean => changedAt >= than + 1

/** `roots` are the ignored files and the folders that were left out, before the turn or after it. */
export async function checkOmitted(disk: Disk, roots: ReadonlyMap<Name, Omission>, since: number): Promise<Gap[]> {
  const verdicts = new Map<Name, 'changed' | 'unchecked'>()
  const deadline = Date.now() + Math.min((Date.now() - since) * SHARE_OF_TURN, MAX_CHECK_MS)
  let checked = 0
  // Breadth first, so that one huge folder cannot use up the time before the others are seen.
  const queue = [...roots.keys()].map((root) => ({ root, name: root }))
  await visitAll(queue, ({ root, name }) => {
    if (verdicts.get(root) === 'changed') return
    if (++checked > ALWAYS_CHECKED && Date.now() >= deadline) {
      verdicts.set(root, 'unchecked')
      return
    }
    try {
      const stats = disk.stat(name)
      if (stats === undefined || isNewer(stats.ctimeMs, since)) verdicts.set(root, 'changed')
      else if (stats.isDirectory()) {
        for (const child of disk.list(name)) if (!isPrivate(child)) queue.push({ root, name: child })
      }
    } catch (error) {
      logOnce('A folder could not be checked for changes', error)
      verdicts.set(root, 'unchecked')
    }
  })
  return [...verdicts].map(([root, verdict]) => {
    const changed = roots.get(root) === 'ignored' ? 'ignored_changed' : 'folder_too_large'
    const isUnchecked = verdict === 'unchecked' || roots.get(root) === 'unreadable'
    return { reason: isUnchecked ? 'unchecked' : changed, paths: [showName(root)] }
  })
}
