/** A finished turn's changes. They are written once. */
import { join } from 'node:path'
import type { ChangeSummary, Gap } from '../contract/changes.ts'
import { type Row, showRow } from './diff/count.ts'
import { describeGaps } from './gaps.ts'
import { readState, turnDirectory } from './state.ts'
import type { FolderChanges } from './version.ts'

export interface TurnRecord {
  readonly rows: readonly Row[]
  readonly folders: FolderChanges
  readonly gaps: readonly Gap[]
}

export const recordFile = (directory: string): string => join(directory, 'changes.json')

export function readRecord(state: string, turnId: string): Promise<TurnRecord | undefined> {
  return readState<TurnRecord>(recordFile(turnDirectory(state, turnId)))
}

export function summarize({ rows, gaps }: Pick<TurnRecord, 'rows' | 'gaps'>): ChangeSummary {
  return { files: rows.map(showRow), ...describeGaps(gaps) }
}
