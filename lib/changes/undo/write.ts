/** Carries out a plan. Each file is replaced whole or not at all, so that a crash leaves either of two saved states. */
import { mkdir, open, rm, rmdir, symlink, unlink } from 'node:fs/promises'
import { errorCode, logged, logOnce } from '../../system/log.ts'
import { renamePatiently } from '../../system/rename.ts'
import { Disk } from '../disk.ts'
import type { Objects } from '../git/objects.ts'
import { childName, listParents, type Name, parentName } from '../names.ts'
import { inBatches } from '../pace.ts'
import { type Change, type FolderChanges, isSame, type Version } from '../version.ts'
import type { Plan } from './plan.ts'

/** New content is written under this name beside its file. The lock allows one writer, so one name is enough. */
const DRAFT = '.codex-bridge-draft'

const draftName = (name: Name): Name => childName(parentName(name), DRAFT)

/** Whether the path holds exactly `version`. A folder counts as no file. */
export async function holds(root: string, name: Name, version: Version | null): Promise<boolean> {
  const disk = new Disk(root)
  const stats = disk.stat(name)
  return isSame(stats && !stats.isDirectory() ? (await disk.read(name, stats)).version : null, version)
}

/** Removes what a crash left of these steps. */
export async function removeDrafts(root: string, steps: readonly Change[]): Promise<void> {
  const disk = new Disk(root)
  const drafts = [...new Set(steps.map(({ name }) => draftName(name)))].filter((name) => disk.tryStat(name))
  for (const name of drafts) await rm(disk.path(name), { force: true })
}

/** Gives the steps that were made, and the folders that were really added or removed. */
export async function writePlan(
  root: string,
  objects: Objects,
  { steps, folders, refusals }: Plan,
): Promise<{ done: Change[]; folders: FolderChanges }> {
  const done: Change[] = []
  const added: Name[] = []
  const attempt = async (step: Change, write: () => Promise<void>): Promise<void> => {
    if (refusals.has(step.name)) return
    try {
      // The user's editor may have saved the file since the plan was made.
      if (!(await holds(root, step.name, step.from))) return refusals.add(step, 'edited')
      if (!isSame(step.from, step.to)) await write()
      done.push(step)
    } catch (error) {
      refusals.add(step, 'failed', error)
    }
  }
  const writeAll = async (chosen: readonly Change[]): Promise<void> => {
    for (const batch of inBatches(chosen, ({ to }) => to?.size ?? 0)) {
      const blobs = await objects.read(batch.map(({ to }) => to))
      for (const step of batch) {
        const { name, to } = step
        const content = blobs.get(to?.oid ?? '')
        if (to === null) await attempt(step, () => unlink(new Disk(root).path(name)))
        else if (content === undefined) refusals.add(step, 'unsaved')
        else await attempt(step, () => replaceFile(root, name, to, content, added))
      }
    }
  }
  // A renamed file is written before its old name is removed, unless a removal must first make room for it.
  const removals = steps.filter(({ to }) => to === null)
  const going = new Set([...removals.map(({ name }) => name), ...folders.removed])
  const needsRoom = ({ name }: Change): boolean => [...listParents(name), name].some((part) => going.has(part))
  const writes = steps.filter(({ to }) => to !== null)
  await writeAll(writes.filter((step) => !needsRoom(step)))
  await writeAll(removals)
  const removed = await removeEmptyFolders(root, folders.removed)
  await writeAll(writes.filter(needsRoom))
  for (const name of folders.added)
    await makeFolders(root, name, added).catch(logged('A folder could not be made again'))
  return { done, folders: { added, removed } }
}

/** Makes one level at a time: `mkdir` then fails on a link, and does not follow it. */
async function makeFolders(root: string, name: Name, added: Name[]): Promise<void> {
  for (const folder of [...listParents(name), name]) {
    const disk = new Disk(root)
    if (disk.isFolder(folder)) continue
    await mkdir(disk.path(folder))
    added.push(folder)
  }
}

async function removeEmptyFolders(root: string, names: readonly Name[]): Promise<Name[]> {
  const disk = new Disk(root)
  const removed: Name[] = []
  for (const name of names.toSorted().reverse()) {
    try {
      if (!disk.isFolder(name)) continue
      await rmdir(disk.path(name))
      removed.push(name)
    } catch (error) {
      if (errorCode(error) !== 'ENOTEMPTY') logOnce('An empty folder could not be removed', error)
    }
  }
  return removed
}

async function replaceFile(root: string, name: Name, version: Version, content: Buffer, added: Name[]): Promise<void> {
  await makeFolders(root, parentName(name), added)
  const disk = new Disk(root)
  const draft = disk.path(draftName(name))
  await rm(draft, { force: true })
  try {
    if (version.kind === 'link') await symlink(content, draft)
    else {
      const file = await open(draft, 'wx', 0o600)
      await file
        .writeFile(content)
        .then(() => file.chmod(version.mode))
        .finally(() => file.close())
    }
    await renamePatiently(draft, disk.path(name))
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}
