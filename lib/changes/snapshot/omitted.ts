/** Tells whether the files outside a snapshot changed. Every write, creation and removal moves some file's `ctime`. */
import { CHANGE_LIMITS, type Gap } from '../../contract/changes.ts'
import { logOnce } from '../../system/log.ts'
import type { Disk } from '../disk.ts'
import { isPrivate, type Name, showName } from '../names.ts'
import { visitAll } from '../pace.ts'
import type { Omission } from './walk.ts'

/** `Date.now()` drops the fraction of a millisecond that a file's time has. */
export const isNewer = (changedAt: number, than: number): boolean => changedAt >= than + 1

/** `roots` are the ignored files and the folders that were left out, before the turn or after it. */
export async function checkOmitted(disk: Disk, roots: ReadonlyMap<Name, Omission>, since: number): Promise<Gap[]> {
  const verdicts = new Map<Name, 'changed' | 'unchecked'>()
  // Breadth first, so that one huge folder cannot use up the limit before the others are seen.
  const queue = [...roots.keys()].map((root) => ({ root, name: root }))
  await visitAll(queue, ({ root, name }) => {
    if (verdicts.get(root) === 'changed') return
    try {
      const stats = disk.stat(name)
      if (stats === undefined || isNewer(stats.ctimeMs, since)) verdicts.set(root, 'changed')
      else if (!stats.isDirectory()) return
      else if (queue.length > CHANGE_LIMITS.checkedFiles) verdicts.set(root, 'unchecked')
      else for (const child of disk.list(name)) if (!isPrivate(child)) queue.push({ root, name: child })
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
