/** The SQLite index: its schema and its statements. It holds nothing that the files do not. */
import Database from 'better-sqlite3'
import { BridgeError } from '../contract/errors.ts'
import type { ListRequest } from '../contract/requests.ts'
import type { Conversation } from '../contract/responses.ts'
import { isUnfinished } from '../contract/turn.ts'
import { matchesOf, termsOf } from './search.ts'
import type { TurnDigest } from './summary.ts'

const BUSY_TIMEOUT_MS = 30_000
/** SQLite's default. */
export const PAGE_BYTES = 4096

/** `origin` is part of the schema's text, so an index that was copied or planted here never passes for ours. */
const schema = (origin: string): string => `
  CREATE TABLE turns (/* ${origin} */
    id TEXT PRIMARY KEY, stamp TEXT, conversation TEXT, at INTEGER, unfinished INTEGER, digest TEXT);
  CREATE INDEX turns_in_order ON turns (conversation, at, id);
  CREATE INDEX turns_unfinished ON turns (id) WHERE unfinished;
  -- A conversation that is gone keeps its row, with no summary, because texts point at its key.
  CREATE TABLE conversations (
    key INTEGER PRIMARY KEY, id TEXT UNIQUE, stamp TEXT, archived INTEGER, updated INTEGER, summary TEXT);
  CREATE INDEX conversations_in_order ON conversations (archived, updated, id);
  CREATE TABLE threads (conversation TEXT, thread TEXT, current INTEGER, PRIMARY KEY (conversation, thread));
  CREATE INDEX threads_by_id ON threads (thread);
  -- One row for each row of the two full-text tables: a turn's text, or a title.
  CREATE TABLE texts (id INTEGER PRIMARY KEY, conversation INTEGER, owner TEXT UNIQUE);
  CREATE VIRTUAL TABLE trigrams USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram case_sensitive 1');
  CREATE VIRTUAL TABLE pairs USING fts5 (text, content = '', contentless_delete = 1, tokenize = ascii, detail = none);`

const schemaOf = (database: Database.Database): unknown =>
  database.prepare('SELECT group_concat(sql ORDER BY name) FROM sqlite_schema').pluck().get()

export function isIndexFault(error: unknown): boolean {
  return error instanceof Database.SqliteError
}

export class IndexDb {
  readonly #database: Database.Database
  readonly #statements = new Map<string, Database.Statement>()

  /** Throws an index fault when `file` holds anything but this schema. */
  constructor(file: string, origin: string) {
    const database = new Database(file, { timeout: BUSY_TIMEOUT_MS })
    const model = new Database(':memory:').exec(schema(origin))
    try {
      // No WAL: its shared memory does not work on network drives, and outlives a deleted index.
      database.exec('PRAGMA trusted_schema = OFF; PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = OFF')
      database.transaction(() => schemaOf(database) ?? database.exec(schema(origin))).immediate()
      if (schemaOf(database) !== schemaOf(model)) throw new Database.SqliteError('foreign schema', 'SQLITE_SCHEMA')
    } catch (error) {
      database.close()
      throw error
    } finally {
      model.close()
    }
    this.#database = database
  }

  close(): void {
    this.#database.close()
  }

  transaction(work: () => void): void {
    this.#database.transaction(work).immediate()
  }

  ids(table: 'turns' | 'conversations'): string[] {
    return this.#column(`SELECT id FROM ${table}`)
  }

  /** How the files were when the row was made. */
  stamp(table: 'turns' | 'conversations', id: string): string | undefined {
    return this.#column(`SELECT stamp FROM ${table} WHERE id = ?`, id)[0]
  }

  putTurn(turn: TurnDigest, stamp: string, text: string): void {
    const row = [turn.id, stamp, turn.conversationId, turn.at, Number(isUnfinished(turn.state)), JSON.stringify(turn)]
    this.#run('REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?)', ...row)
    this.#putText(`turn/${turn.id}`, turn.conversationId, text)
  }

  removeTurn(id: string): void {
    this.#run('DELETE FROM turns WHERE id = ?', id)
    this.#removeText(`turn/${id}`)
  }

  putConversation(id: string, stamp: string, summary: Conversation | undefined): void {
    if (summary?.title !== this.conversation(id)?.title) this.#putText(`title/${id}`, id, summary?.title ?? '')
    const row = summary ? [Number(summary.archived), summary.updatedAt, JSON.stringify(summary)] : [null, null, null]
    const sql = 'UPDATE conversations SET stamp = ?, archived = ?, updated = ?, summary = ? WHERE key = ?'
    this.#run(sql, stamp, ...row, this.#keyOf(id))
    this.#run('DELETE FROM threads WHERE conversation = ?', id)
    for (const thread of summary?.threadId ? [summary.threadId, ...summary.earlierThreadIds] : []) {
      this.#run('INSERT INTO threads VALUES (?, ?, ?)', id, thread, Number(thread === summary?.threadId))
    }
  }

  turn(id: string): TurnDigest | undefined {
    return this.#parsed<TurnDigest>('SELECT digest FROM turns WHERE id = ?', id)[0]
  }

  /** Oldest first: the last `limit` of those before the turn `before`. */
  turns(conversationId: string, limit = -1, before?: TurnDigest): TurnDigest[] {
    const sql =
      'SELECT digest FROM turns WHERE conversation = ? AND (at, id) < (?, ?) ORDER BY at DESC, id DESC LIMIT ?'
    return this.#parsed<TurnDigest>(sql, conversationId, before?.at ?? Infinity, before?.id ?? '', limit).reverse()
  }

  unfinishedTurnIds(): string[] {
    return this.#column('SELECT id FROM turns WHERE unfinished')
  }

  conversation(id: string): Conversation | undefined {
    return this.#parsed<Conversation>('SELECT summary FROM conversations WHERE id = ? AND summary NOTNULL', id)[0]
  }

  /** The conversation that is on the thread, else one that has been. */
  conversationOn(threadId: string): Conversation | undefined {
    const sql = `SELECT summary FROM threads JOIN conversations ON id = conversation
      WHERE thread = ? ORDER BY current DESC, updated DESC, id LIMIT 1`
    return this.#parsed<Conversation>(sql, threadId)[0]
  }

  list({ q = '', limit, cursor, archived }: ListRequest): { conversations: Conversation[]; nextCursor: string | null } {
    const [, updated = Infinity, id = ''] = cursor === undefined ? [] : parseCursor(cursor)
    const matches = matchesOf(q)
    const filters = matches.map(
      ({ table }) => `AND +key IN (SELECT conversation FROM ${table}(?) CROSS JOIN texts ON texts.id = ${table}.rowid)`,
    )
    const rows = this.#parsed<Conversation>(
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

  #keyOf(conversationId: string): number {
    const [key] = this.#column<number>('SELECT key FROM conversations WHERE id = ?', conversationId)
    return key ?? Number(this.#run('INSERT INTO conversations (id) VALUES (?)', conversationId).lastInsertRowid)
  }

  #putText(owner: string, conversationId: string, text: string): void {
    this.#removeText(owner)
    const row = this.#run('INSERT INTO texts (conversation, owner) VALUES (?, ?)', this.#keyOf(conversationId), owner)
    for (const [table, terms] of Object.entries(termsOf(text))) {
      this.#run(`INSERT INTO ${table} (rowid, text) VALUES (?, ?)`, BigInt(row.lastInsertRowid), terms)
    }
  }

  #removeText(owner: string): void {
    const [id] = this.#column<number>('SELECT id FROM texts WHERE owner = ?', owner)
    if (id === undefined) return
    for (const table of ['texts', 'trigrams', 'pairs']) this.#run(`DELETE FROM ${table} WHERE rowid = ?`, BigInt(id))
  }

  #statement(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  #run(sql: string, ...values: unknown[]): Database.RunResult {
    return this.#statement(sql).run(...values)
  }

  #column<Value = string>(sql: string, ...values: unknown[]): Value[] {
    return this.#statement(sql)
      .pluck()
      .all(...values) as Value[]
  }

  #parsed<Row>(sql: string, ...values: unknown[]): Row[] {
    try {
      return this.#column(sql, ...values).map((json) => JSON.parse(json) as Row)
    } catch (error) {
      // SQLite has no checksums: bytes overwritten inside a row show only here.
      throw error instanceof SyntaxError ? new Database.SqliteError(error.message, 'SQLITE_CORRUPT') : error
    }
  }
}

function parseCursor(cursor: string): string[] {
  const parts = /^(\S+) (.+)$/s.exec(Buffer.from(cursor, 'base64url').toString())
  if (parts && !Number.isNaN(Number(parts[1]))) return parts
  throw new BridgeError('invalid', '"cursor" is not one that /list gave. Pass "nextCursor" back unchanged.')
}
