/** Brings an index up to date with the files, record by record. */
import { hash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import { RecordId } from '../../contract/settings.ts'
import { stampOf } from '../files/io.ts'
import { FILES, type Folder, type Layout } from '../files/layout.ts'
import { readTurn } from '../files/read-turn.ts'
import { ConversationRecord, readRecord } from '../files/records.ts'
import { type Handoff, readHandoff } from '../legacy/handoff.ts'
import type { IndexDb, Passages } from './index-db.ts'
import { passagesOf } from './passages.ts'
import { digestOf, summarize } from './summary.ts'

/** Records per transaction. Other processes, and this one's queries, get their turn in between. */
const BATCH = 250
/** The log counts because it may be all that names the turn's thread. */
const TURN_FILES = ['prompt', 'meta', 'reply', 'stdout'] as const
export const INDEXED_FOLDERS = ['outbox', 'inbox', 'logs', 'conversations'] as const satisfies Folder[]

export interface RecordIds {
  readonly turns: Set<string>
  readonly conversations: Set<string>
}

export const noIds = (): RecordIds => ({ turns: new Set(), conversations: new Set() })

/** Adds the record that a file belongs to, and says whether it belongs to one. */
export function addFile(ids: RecordIds, folder: Folder, name: string): boolean {
  for (const kind of [...TURN_FILES, 'conversation'] as const) {
    const [home, suffix] = FILES[kind]
    const id = name.slice(0, -suffix.length)
    if (home !== folder || !name.endsWith(suffix) || !RecordId.safeParse(id).success) continue
    ids[kind === 'conversation' ? 'conversations' : 'turns'].add(id)
    return true
  }
  return false
}

export class Indexer {
  readonly index: IndexDb
  readonly #layout: Layout
  handoff: Handoff

  constructor(layout: Layout, index: IndexDb) {
    this.#layout = layout
    this.index = index
    this.handoff = readHandoff(layout)
  }

  /** Compares every record with its row. Returns how many records there are. */
  async scan(onChange?: (changed: RecordIds) => void): Promise<number> {
    this.handoff = readHandoff(this.#layout)
    const ids = noIds()
    for (const folder of INDEXED_FOLDERS) {
      const directory = join(this.#layout.root, folder)
      if (existsSync(directory)) for (const name of readdirSync(directory)) addFile(ids, folder, name)
    }
    // All turns come first, so that a conversation is summed up once, however its turns are spread.
    for (const kind of ['turns', 'conversations'] as const) {
      for (const id of [...this.index.ids(kind), ...this.handoff[kind].keys()]) ids[kind].add(id)
      const all = [...ids[kind]]
      for (let at = 0; at < all.length; at += BATCH) {
        const stale = this.#stale(kind, all.slice(at, at + BATCH))
        if (stale.size > 0) {
          this.index.sql.write(() => (kind === 'turns' ? this.#indexTurns(stale) : this.#indexConversations(stale)))
          onChange?.({ ...noIds(), [kind]: stale })
        }
        await yieldToOthers()
      }
    }
    return ids.turns.size + ids.conversations.size
  }

  /** Indexes those of these records that differ from their rows. Returns every conversation that they are or were in. */
  update(ids: RecordIds): Set<string> {
    const owners = (): string[] => [...ids.turns].flatMap((id) => this.index.turn(id)?.conversationId ?? [])
    const conversations = new Set([...ids.conversations, ...owners()])
    const turns = this.#stale('turns', ids.turns)
    if (turns.size === 0 && this.#stale('conversations', conversations).size === 0) return conversations
    this.index.sql.write(() => {
      this.#indexTurns(turns)
      for (const id of owners()) conversations.add(id)
      this.#indexConversations(this.#stale('conversations', conversations))
    })
    return conversations
  }

  #stale(kind: keyof RecordIds, ids: Iterable<string>): Set<string> {
    const all = [...ids]
    const stamps = this.index.sql.read(() => all.map((id) => this.index.stamp(kind, id)))
    const stampNow = (id: string): string => (kind === 'turns' ? this.#turnStamp(id) : this.#conversationStamp(id))
    return new Set(all.filter((id, at) => typeof stamps[at] !== 'string' || stamps[at] !== stampNow(id)))
  }

  #indexTurns(ids: Set<string>): void {
    for (const id of ids) {
      // Stamped before it is read: a change in between then shows as a difference next time.
      const stamp = this.#turnStamp(id)
      const before = this.index.turn(id)
      const turn = readTurn(this.#layout, id, this.handoff.turns.get(id))
      if (turn) this.index.putTurn(digestOf(turn), stamp)
      else this.index.removeTurn(id)
      for (const owner of [before, turn?.meta]) if (owner) this.index.outdate(owner.conversationId)
    }
  }

  #indexConversations(ids: Set<string>): void {
    const texts = Array.from(ids, (id) => [id, this.#putSummary(id)] as const)
    // Kept together, because FTS5 writes out its buffer whenever a statement on another table takes a savepoint.
    for (const [id, passages] of texts) this.index.putPassages(id, passages)
  }

  #putSummary(id: string): Passages {
    const stamp = this.#conversationStamp(id)
    let record: ConversationRecord | undefined
    let recordIsDamaged = false
    try {
      record = readRecord(this.#layout.file('conversation', id), ConversationRecord)
    } catch {
      recordIsDamaged = true
    }
    const turns = this.index.turns(id)
    const summary = summarize(id, { turns, record, recordIsDamaged, handoff: this.handoff.conversations.get(id) })
    this.index.putConversation(id, stamp, summary)
    return summary ? passagesOf(this.#layout, summary.title, turns) : new Map()
  }

  #turnStamp(id: string): string {
    return (
      TURN_FILES.map((kind) => stampOf(this.#layout.file(kind, id))).join('') + entryStamp(this.handoff.turns.get(id))
    )
  }

  #conversationStamp(id: string): string {
    return stampOf(this.#layout.file('conversation', id)) + entryStamp(this.handoff.conversations.get(id))
  }
}

function entryStamp(entry: object | undefined): string {
  return entry ? hash('sha1', JSON.stringify(entry), 'base64url') : ''
}
