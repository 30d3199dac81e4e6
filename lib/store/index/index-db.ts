/** The SQLite index: its schema and its statements. It holds nothing that the files do not. */
import { BridgeError } from '../../contract/errors.ts'
import type { ListRequest } from '../../contract/requests.ts'
import type { Conversation } from '../../contract/responses.ts'
import { isUnfinished } from '../../contract/turn.ts'
import { matchesOf, TEXT_TABLES, termsOf } from './search.ts'
import { Sql } from './sql.ts'
import type { TurnDigest } from './summary.ts'

/** Raise it when the same files come to give other rows, so that existing indexes are rebuilt. */
const REVISION = 1

/** `origin` is part of the schema's text, so an index that was copied or planted here never passes for ours. */
const schema = (origin: string): string => `
  CREATE TABLE turns (/* ${REVISION} ${origin} */
    id TEXT PRIMARY KEY, stamp TEXT, conversation TEXT, at INTEGER, unfinished INTEGER, digest TEXT);
  CREATE INDEX turns_in_order ON turns (conversation, at, id);
  CREATE INDEX turns_unfinished ON turns (id) WHERE unfinished;
  -- A conversation that is gone keeps its row, with no summary.
  CREATE TABLE conversations (
    key INTEGER PRIMARY KEY, id TEXT UNIQUE, stamp TEXT, archived INTEGER, updated INTEGER, summary TEXT);
  CREATE INDEX conversations_in_order ON conversations (archived, updated, id);
  CREATE TABLE threads (conversation TEXT, thread TEXT, current INTEGER, PRIMARY KEY (conversation, thread));
  CREATE INDEX threads_by_id ON threads (thread);
  -- Its ids are the rowids of the full-text tables.
  CREATE TABLE passages (id INTEGER PRIMARY KEY, conversation INTEGER, stamp TEXT);
  CREATE INDEX passages_by_conversation ON passages (conversation, stamp);
  CREATE VIRTUAL TABLE characters USING fts5 (text, content = '', contentless_delete = 1, tokenize = ascii);
  CREATE VIRTUAL TABLE trigrams USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram case_sensitive 1');
  CREATE VIRTUAL TABLE pairs USING fts5 (text, content = '', contentless_delete = 1, tokenize = ascii, detail = none);`

/** A conversation's searchable text in pieces, each under a stamp that changes when its text may have. */
export type Passages = ReadonlyMap<string, () => string>

export class IndexDb {
  readonly sql: Sql

  /** Throws an index fault when `file` holds anything but this schema. */
  constructor(file: string, origin: string) {
    this.sql = new Sql(file, schema(origin))
  }

  ids(table: 'turns' | 'conversations'): string[] {
    return this.sql.column(`SELECT id FROM ${table}`)
  }

  /** How the files were when the row was made. `null` for a conversation whose turns have changed since. */
  stamp(table: 'turns' | 'conversations', id: string): string | null | undefined {
    return this.sql.column<string | null>(`SELECT stamp FROM ${table} WHERE id = ?`, id)[0]
  }

  putTurn(turn: TurnDigest, stamp: string): void {
    const row = [turn.id, stamp, turn.conversationId, turn.at, Number(isUnfinished(turn.state)), JSON.stringify(turn)]
    this.sql.run('REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?)', ...row)
  }

  removeTurn(id: string): void {
    this.sql.run('DELETE FROM turns WHERE id = ?', id)
  }

  /** Marks a conversation's row as older than its turns. */
  outdate(id: string): void {
    this.sql.run('INSERT INTO conversations (id) VALUES (?) ON CONFLICT (id) DO UPDATE SET stamp = NULL', id)
  }

  putConversation(id: string, stamp: string, summary: Conversation | undefined): void {
    const row = summary ? [Number(summary.archived), summary.updatedAt, JSON.stringify(summary)] : [null, null, null]
    this.outdate(id)
    const sql = 'UPDATE conversations SET stamp = ?, archived = ?, updated = ?, summary = ? WHERE id = ?'
    this.sql.run(sql, stamp, ...row, id)
    this.sql.run('DELETE FROM threads WHERE conversation = ?', id)
    for (const thread of summary?.threadId ? [summary.threadId, ...summary.earlierThreadIds] : []) {
      this.sql.run('INSERT INTO threads VALUES (?, ?, ?)', id, thread, Number(thread === summary?.threadId))
    }
  }

  /** Reads and indexes only the passages that are new. */
  putPassages(conversationId: string, passages: Passages): void {
    const [key] = this.sql.column<number>('SELECT key FROM conversations WHERE id = ?', conversationId)
    const known = new Set(this.sql.column('SELECT stamp FROM passages WHERE conversation = ?', key))
    for (const stamp of known) {
      if (passages.has(stamp)) continue
      const [id = 0] = this.sql.column<number>(
        'SELECT id FROM passages WHERE conversation = ? AND stamp = ?',
        key,
        stamp,
      )
      for (const table of ['passages', ...TEXT_TABLES]) this.sql.run(`DELETE FROM ${table} WHERE rowid = ?`, BigInt(id))
    }
    for (const [stamp, read] of passages) {
      if (known.has(stamp)) continue
      const { lastInsertRowid } = this.sql.run('INSERT INTO passages (conversation, stamp) VALUES (?, ?)', key, stamp)
      for (const [table, terms] of Object.entries(termsOf(read()))) {
        this.sql.run(`INSERT INTO ${table} (rowid, text) VALUES (?, ?)`, BigInt(lastInsertRowid), terms)
      }
    }
  }

  turn(id: string): TurnDigest | undefined {
    return this.sql.parsed<TurnDigest>('SELECT digest FROM turns WHERE id = ?', id)[0]
  }

  /** Oldest first: the last `limit` of those before the turn `before`. */
  turns(conversationId: string, limit = -1, before?: TurnDigest): TurnDigest[] {
    const sql =
      'SELECT digest FROM turns WHERE conversation = ? AND (at, id) < (?, ?) ORDER BY at DESC, id DESC LIMIT ?'
    return this.sql.parsed<TurnDigest>(sql, conversationId, before?.at ?? Infinity, before?.id ?? '', limit).reverse()
  }

  unfinishedTurnIds(): string[] {
    return this.sql.column('SELECT id FROM turns WHERE unfinished')
  }

  conversation(id: string): Conversation | undefined {
    return this.sql.parsed<Conversation>('SELECT summary FROM conversations WHERE id = ? AND summary NOTNULL', id)[0]
  }

  /** The conversation that is on the thread, else one that has been. */
  conversationOn(threadId: string): Conversation | undefined {
    const sql = `SELECT summary FROM threads JOIN conversations ON id = conversation
      WHERE thread = ? ORDER BY current DESC, updated DESC, id LIMIT 1`
    return this.sql.parsed<Conversation>(sql, threadId)[0]
  }

  list({ q = '', limit, cursor, archived }: ListRequest): { conversations: Conversation[]; nextCursor: string | null } {
    const [, updated = Infinity, id = ''] = cursor === undefined ? [] : parseCursor(cursor)
    const matches = matchesOf(q)
    const filters = matches.map(
      ({ table }) =>
        `AND +key IN (SELECT conversation FROM ${table}(?) CROSS JOIN passages ON passages.id = ${table}.rowid)`,
    )
    const rows = this.sql.parsed<Conversation>(
      `SELECT summary FROM conversations WHERE archived = ? AND (updated, id) < (?, ?) ${filters.join(' ')}
        ORDER BY updated DESC, id DESC LIMIT ?`,
      Number(archived),
      Number(updated),
      id,
      ...matches.map(({ expression }) => expression),
      limit === undefined ? -1 : limit + 1,
    )
    const conversations = rows.slice(0, limit)
    const last = rows.length > conversations.length ? conversations.at(-1) : undefined
    const nextCursor = last ? Buffer.from(`${last.updatedAt} ${last.id}`).toString('base64url') : null
    return { conversations, nextCursor }
  }
}

function parseCursor(cursor: string): string[] {
  const parts = /^(\S+) (.+)$/s.exec(Buffer.from(cursor, 'base64url').toString())
  if (parts && !Number.isNaN(Number(parts[1]))) return parts
  throw new BridgeError('invalid', '"cursor" is not one that /list gave. Pass "nextCursor" back unchanged.')
}
