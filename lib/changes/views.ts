/** The changes of a turn, or of several, as callers read them. The caller holds the folder's lock. */
import { join } from 'node:path'
import type { ChangeSummary, ChangesResponse, FileDiff, Gap } from '../contract/changes.ts'
import { composeDiffs } from './diff/compose.ts'
import { listChanges } from './diff/count.ts'
import { hasPath, showDiffs } from './diff/hunks.ts'
import { describeGaps, neverHadSnapshot } from './gaps.ts'
import { Objects } from './git/objects.ts'
import { type Context, type Folder, remove, turnDirectory } from './state.ts'
import { readRecord } from './turn-record.ts'
import { UndoHistory } from './undo/history.ts'
import type { Change } from './version.ts'

/** A turn, with the summary that its record kept. That is shown when the snapshot is gone. */
export interface RecordedTurn {
  readonly turnId: string
  readonly summary: ChangeSummary
}

function showWithoutSnapshot(summary: ChangeSummary, path?: string): { files: FileDiff[]; gaps: Gap[] } {
  const { files, gaps = [] } = summary
  const chosen = files.filter((file) => path === undefined || file.path === path || file.movedTo === path)
  return {
    files: chosen.map((file) => ({ ...file, undone: false })),
    gaps: files.length > 0 && !neverHadSnapshot(summary) ? [{ reason: 'snapshot_gone' }, ...gaps] : gaps,
  }
}

export async function showTurn(
  context: Context,
  folder: Folder,
  { turnId, summary }: RecordedTurn,
  path?: string,
): Promise<ChangesResponse> {
  const record = await readRecord(folder.state, turnId)
  if (record === undefined) {
    const { files, gaps } = showWithoutSnapshot(summary, path)
    return { files, ...describeGaps(gaps), undoable: false }
  }
  const history = await UndoHistory.open(folder, turnId)
  const objects = new Objects(context.git, turnDirectory(folder.state, turnId))
  const diffs = await showDiffs(
    objects,
    record.rows.filter((row) => path === undefined || hasPath(row, path)),
  )
  const files = [...diffs].map(([{ name }, diff]) => ({ ...diff, undone: history.isUndone(name) }))
  return { files, ...describeGaps(record.gaps), undoable: true }
}

/** Undone changes are left out. A file that has no others is listed with them, as undone. */
export async function showTurns(
  context: Context,
  folder: Folder,
  turns: readonly RecordedTurn[],
  path?: string,
): Promise<ChangesResponse> {
  const sources: Objects[] = []
  const kept: Change[] = []
  const undone: Change[] = []
  const lost: FileDiff[][] = []
  const gaps: Gap[] = []
  for (const { turnId, summary } of turns) {
    const record = await readRecord(folder.state, turnId)
    if (record === undefined) {
      const shown = showWithoutSnapshot(summary, path)
      lost.push(shown.files)
      gaps.push(...shown.gaps)
      continue
    }
    const history = await UndoHistory.open(folder, turnId)
    sources.push(new Objects(context.git, turnDirectory(folder.state, turnId)))
    for (const change of listChanges(record.rows)) (history.isUndone(change.name) ? undone : kept).push(change)
    gaps.push(...record.gaps)
  }
  const files = new Map(lost.flat().map((file) => [file.path, file]))
  if (sources.length > 0) {
    const objects = await new Objects(context.git, join(folder.state, 'scratch')).create(sources)
    const keptNames = new Set(kept.map(({ name }) => name))
    const onlyUndone = undone.filter(({ name }) => !keptNames.has(name))
    for (const diff of await composeDiffs(objects, onlyUndone, path)) files.set(diff.path, { ...diff, undone: true })
    for (const diff of await composeDiffs(objects, kept, path)) files.set(diff.path, { ...diff, undone: false })
    await remove(objects.directory)
  }
  const sorted = [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
  return { files: sorted, ...describeGaps(gaps), undoable: sources.length > 0 }
}
