/** The two snapshots of a turn. Neither throws: whatever goes wrong becomes a stated gap, and the turn runs. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { ChangeSummary, Gap } from '../contract/changes.ts'
import { logged } from '../system/log.ts'
import { countChanges } from './diff/count.ts'
import { explainFailure, NoSnapshot } from './gaps.ts'
import { Objects } from './git/objects.ts'
import { compareWithSnapshot } from './snapshot/after.ts'
import { beforeFile, beforeIndex, takeSnapshot } from './snapshot/before.ts'
import { type Context, type Folder, findFolder, readState, remove, turnDirectory, writeState } from './state.ts'
import { readRecord, recordFile, summarize, type TurnRecord } from './turn-record.ts'
import type { Writer, Writers } from './writers.ts'

export interface TurnPlace {
  /** The folder that Codex works in. */
  readonly directory: string
  readonly turnId: string
}

export interface Watched extends TurnPlace {
  /** It is only watched, as a turn of DSH's agent is. It keeps no undo away, and no turn counts it as a writer. */
  readonly bystander?: boolean
}

export interface Begun {
  /** Why there is no snapshot. */
  readonly gap?: Gap
  /** The other turns that can write in the same place. */
  readonly others: readonly Writer[]
}

const failureFile = (directory: string): string => join(directory, 'failure.json')

export async function beginTurn(
  context: Context,
  writers: Writers,
  turn: Watched & { conversationId: string },
): Promise<Begun> {
  const { turnId, conversationId } = turn
  let others: Writer[] = []
  let directory: string | undefined
  try {
    const folder = await findFolder(context, turn.directory)
    const target = turnDirectory(folder.state, turnId)
    directory = target
    if (!turn.bystander) others = await writers.enter({ folder: folder.path, turnId, conversationId })
    await context.locks.holding(folder.state, () => takeSnapshot(context, folder, target))
    return { others }
  } catch (error) {
    const gap = explainFailure(error)
    if (directory) await writeState(failureFile(directory), gap).catch(logged('A failed snapshot could not be noted'))
    return { gap, others }
  }
}

/** `undefined` for a turn that never began a snapshot. */
export async function finishTurn(
  context: Context,
  writers: Writers,
  turn: Watched,
): Promise<ChangeSummary | undefined> {
  const folder = await findFolder(context, turn.directory).catch(logged('The folder of a turn could not be found'))
  if (folder === undefined) return summarize({ rows: [], gaps: [{ reason: 'snapshot_failed' }] })
  const writer = { folder: folder.path, turnId: turn.turnId }
  const directory = turnDirectory(folder.state, turn.turnId)
  try {
    const record = await context.locks.holding(folder.state, () => recordChanges(context, writers, folder, turn))
    if (record === undefined && writers.isOwn(writer)) throw new NoSnapshot('snapshot_gone')
    return record && summarize(record)
  } catch (error) {
    await remove(directory).catch(logged('A failed snapshot could not be removed'))
    return summarize({ rows: [], gaps: [explainFailure(error)] })
  } finally {
    await writers.leave(writer)
  }
}

async function recordChanges(
  context: Context,
  writers: Writers,
  folder: Folder,
  { turnId, bystander }: Watched,
): Promise<TurnRecord | undefined> {
  const directory = turnDirectory(folder.state, turnId)
  const [finished, failure] = await Promise.all([
    readRecord(folder.state, turnId),
    readState<Gap>(failureFile(directory)),
  ])
  if (failure) throw new NoSnapshot(failure.reason)
  if (finished || !existsSync(beforeFile(directory))) return finished
  const objects = await new Objects(context.git, directory).create()
  const { changes, folders, gaps } = await compareWithSnapshot(context, objects)
  const rows = await countChanges(objects, changes)
  const doubts = bystander ? [] : await writers.listDoubts({ folder: folder.path, turnId })
  const record = { rows, folders, gaps: [...doubts, ...gaps] }
  await writeState(recordFile(directory), record)
  await Promise.all([beforeFile(directory), beforeIndex(directory)].map(remove))
  return record
}
