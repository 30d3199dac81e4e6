/** Keeps the snapshots within their limits of age and space. */
import { lstatSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { CHANGE_LIMITS } from '../contract/changes.ts'
import { logged } from '../system/log.ts'
import { visitAll } from './pace.ts'
import { beforeFile, latestFile, type Snapshot } from './snapshot/before.ts'
import { type Context, ifMissing, listDirectory, readState, remove } from './state.ts'

const DAY_MS = 86_400_000

export type PruneLimits = Record<'totalBytes' | 'keptDays', number>

/** A turn's directory, or a folder's latest snapshot. */
interface Kept {
  readonly state: string
  readonly paths: readonly string[]
  readonly usedAt: number
  readonly bytes: number
  /** A turn that has not ended, which only age removes. */
  readonly isOpen: boolean
}

async function measure(directory: string): Promise<number> {
  let bytes = 0
  await visitAll(await readdir(directory, { recursive: true }).catch(ifMissing([])), (name) => {
    const stats = lstatSync(join(directory, name), { throwIfNoEntry: false })
    bytes += Math.max(stats?.size ?? 0, (stats?.blocks ?? 0) * 512)
  })
  return bytes
}

const findTime = async (path: string): Promise<number> => (await stat(path).catch(ifMissing(undefined)))?.mtimeMs ?? 0

async function findShadow(file: string): Promise<string | undefined> {
  return (await readState<Snapshot>(file).catch(logged('A snapshot could not be read')))?.shadow.gitDirectory
}

async function listKept(state: string): Promise<Kept[]> {
  const kept: Kept[] = []
  for (const key of await listDirectory(join(state, 'turns'))) {
    const paths = [join(state, 'turns', key), join(state, 'undos', key)] as const
    const usedAt = Math.max(...(await Promise.all(paths.map(findTime))))
    kept.push({
      state,
      paths,
      usedAt,
      bytes: await measure(paths[0]),
      isOpen: (await findTime(beforeFile(paths[0]))) > 0,
    })
  }
  const usedAt = await findTime(latestFile(state))
  return [
    ...kept,
    { state, paths: [latestFile(state)], usedAt, bytes: await measure(join(state, 'shadows')), isOpen: false },
  ]
}

/** Removes the shadows that no snapshot needs. The caller holds the folder's lock. */
export async function removeUnusedShadows(state: string): Promise<void> {
  const turns = await listDirectory(join(state, 'turns'))
  const used = new Set<string | undefined>()
  for (const file of [latestFile(state), ...turns.map((key) => beforeFile(join(state, 'turns', key)))]) {
    used.add(await findShadow(file))
  }
  const shadows = (await listDirectory(join(state, 'shadows'))).map((name) => join(state, 'shadows', name))
  for (const shadow of shadows) if (!used.has(shadow)) await remove(shadow)
}

/** Removes the oldest first. A worktree holds the user's work, and is never pruned. */
export async function prune({ stateDirectory, locks }: Context, limits: PruneLimits = CHANGE_LIMITS): Promise<void> {
  const root = join(stateDirectory, 'snapshots')
  const states = (await listDirectory(root)).map((name) => join(root, name))
  const kept: Kept[] = []
  for (const state of states) {
    await locks.holding(state, () => removeUnusedShadows(state))
    kept.push(...(await listKept(state)))
  }
  let total = kept.reduce((sum, { bytes }) => sum + bytes, 0)
  for (const { state, paths, usedAt, bytes, isOpen } of kept.sort((a, b) => a.usedAt - b.usedAt)) {
    const isOld = Date.now() - usedAt > limits.keptDays * DAY_MS
    if (!isOld && (isOpen || total <= limits.totalBytes)) continue
    total -= bytes
    await locks.holding(state, async () => {
      for (const path of paths) await remove(path)
      if (isOpen || paths.includes(latestFile(state))) await removeUnusedShadows(state)
      const isEmpty =
        (await listDirectory(join(state, 'turns'))).length === 0 && (await findTime(latestFile(state))) === 0
      if (isEmpty) await remove(state)
    })
  }
}
