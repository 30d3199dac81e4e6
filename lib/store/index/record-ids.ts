/** Sets of records, and which record a file belongs to. */
import { RecordId } from '../../contract/settings.ts'
import { CONVERSATION_FILES, FILES, type Folder, parseFileName } from '../files/layout.ts'

/** The files that make a turn's row. The log counts because it may be all that names the turn's thread. */
export const INDEXED_TURN_FILES = ['prompt', 'meta', 'reply', 'stdout'] as const
export const INDEXED_FOLDERS = ['outbox', 'inbox', 'logs', 'conversations'] as const satisfies Folder[]

export interface RecordIds {
  readonly turns: Set<string>
  readonly conversations: Set<string>
}
export type RecordKind = keyof RecordIds

export const noIds = (): RecordIds => ({ turns: new Set(), conversations: new Set() })

export const isRecordId = (id: string | undefined): id is string => RecordId.safeParse(id).success

/** Adds the record that a file belongs to, and says whether it belongs to one. */
export function addFile(ids: RecordIds, folder: Folder, name: string): boolean {
  for (const kind of [...INDEXED_TURN_FILES, ...CONVERSATION_FILES]) {
    const id = FILES[kind][0] === folder ? parseFileName(kind, name) : undefined
    if (id === undefined || !isRecordId(id)) continue
    ids[folder === 'conversations' ? 'conversations' : 'turns'].add(id)
    return true
  }
  return false
}

/** The local time in an id, as `YYYYMMDD-HHMMSS`. */
export function parseIdTime(id: string): string | undefined {
  return /\d{8}-\d{6}/.exec(id)?.[0]
}
