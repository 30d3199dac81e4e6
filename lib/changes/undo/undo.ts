/** Undoes or redoes a turn, whole or by file. */
import type { MergeResponse } from '../../contract/changes.ts'
import { BridgeError } from '../../contract/errors.ts'
import { listChanges, listNames, type Row } from '../diff/count.ts'
import { Objects } from '../git/objects.ts'
import { listParents, type Name, showName } from '../names.ts'
import { type Context, type Folder, turnDirectory } from '../state.ts'
import { readRecord } from '../turn-record.ts'
import type { Change, FolderChanges } from '../version.ts'
import { UndoHistory } from './history.ts'
import { planChanges } from './plan.ts'
import { writePlan } from './write.ts'

export type Direction = 'undo' | 'redo'

/** The caller holds the folder's lock, and keeps turns from writing. */
export async function turnAround(
  context: Context,
  folder: Folder,
  turnId: string,
  direction: Direction,
  paths?: readonly string[],
): Promise<MergeResponse> {
  const record = await readRecord(folder.state, turnId)
  if (record === undefined) {
    throw new BridgeError(
      'not_found',
      `Turn ${turnId} has no snapshot, or it was removed. Its changes cannot be ${direction}ne.`,
    )
  }
  const history = await UndoHistory.open(folder, turnId)
  const objects = new Objects(context.git, turnDirectory(folder.state, turnId))
  const chosen = listChanges(paths ? chooseRows(record.rows, paths) : record.rows)
  const wanted = chosen
    .filter(({ name }) => history.isUndone(name) === (direction === 'redo'))
    .map((change) => history.findNext(change))

  const known = direction === 'undo' ? record.folders : (history.folders ?? { added: [], removed: [] })
  const reversed = { added: known.removed, removed: known.added }
  const plan = await planChanges(folder.path, objects, wanted, paths ? keepAround(reversed, wanted) : reversed)
  const wantedByName = new Map(wanted.map((change) => [change.name, change]))
  const pair = (step: Change) => ({ wanted: wantedByName.get(step.name) ?? step, step })
  // Until the end says which folders the undo touched, a redo after a crash goes by the turn's own.
  const earlier = history.folders
  if (direction === 'undo') history.folders = joinFolders(earlier, plan.folders)
  await history.save(plan.steps.map(pair))

  const { done, folders } = await writePlan(folder.path, objects, plan)
  for (const { wanted, step } of done.map(pair)) history.noteStep(wanted, step)
  if (direction === 'undo') history.folders = joinFolders(earlier, folders)
  else if (history.listUndone().length === 0) history.folders = undefined
  await history.save()
  return plan.refusals.report(done)
}

function chooseRows(rows: readonly Row[], paths: readonly string[]): Row[] {
  const byPath = new Map(rows.flatMap((row) => listNames(row).map((name) => [showName(name), row] as const)))
  const chosen = paths.map((path) => {
    const row = byPath.get(path)
    if (row === undefined)
      throw new BridgeError('invalid', `The turn did not change "${path}". Name files as its changes do.`)
    return row
  })
  return [...new Set(chosen)]
}

/** Only the folders above these files, or in their place. */
function keepAround(folders: FolderChanges, changes: readonly Change[]): FolderChanges {
  const names = new Set(changes.map(({ name }) => name))
  const above = new Set(changes.flatMap(({ name }) => listParents(name)))
  const isNear = (folder: Name): boolean =>
    above.has(folder) || [...listParents(folder), folder].some((part) => names.has(part))
  return { added: folders.added.filter(isNear), removed: folders.removed.filter(isNear) }
}

function joinFolders(a: FolderChanges | undefined, b: FolderChanges): FolderChanges {
  const join = (side: keyof FolderChanges): Name[] => [...new Set([...(a?.[side] ?? []), ...b[side]])]
  return { added: join('added'), removed: join('removed') }
}
