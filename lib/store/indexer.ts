/** Brings an index up to date with the files, record by record. */
import { hash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import { RecordId } from '../contract/settings.ts'
import { isUnfinished, type Turn } from '../contract/turn.ts'
import { stampOf } from './files.ts'
import { type Handoff, readHandoff } from './handoff.ts'
import type { IndexDb } from './index-db.ts'
import { FILES, type Folder, type Layout } from './layout.ts'
import { readTurn } from './read-turn.ts'
import { ConversationRecord, readRecord } from './records.ts'
import { digestOf, summarize } from './summary.ts'

/** Records per transaction. Other processes, and this one's queries, get their turn in between. */
const BATCH = 500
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
    const ids: RecordIds = {
      turns: new Set([...this.index.ids('turns'), ...this.handoff.turns.keys()]),
      conversations: new Set([...this.index.ids('conversations'), ...this.handoff.conversations.keys()]),
    }
    for (const folder of INDEXED_FOLDERS) {
      const directory = join(this.#layout.root, folder)
      if (existsSync(directory)) for (const name of readdirSync(directory)) addFile(ids, folder, name)
    }
    for (const kind of ['turns', 'conversations'] as const) {
      const all = [...ids[kind]]
      for (let at = 0; at < all.length; at += BATCH) {
        const changed = this.update({ ...noIds(), [kind]: new Set(all.slice(at, at + BATCH)) })
        onChange?.(changed)
        await yieldToOthers()
      }
    }
    return ids.turns.size + ids.conversations.size
  }

  /** Indexes those of these records that differ from their rows. Returns them, with the turns' conversations. */
  update(ids: RecordIds): RecordIds {
    const turns = new Set([...ids.turns].filter((id) => this.#turnStamp(id) !== (this.index.stamp('turns', id) ?? '')))
    const conversations = new Set(
      [...ids.conversations].filter((id) => this.#conversationStamp(id) !== this.index.stamp('conversations', id)),
    )
    if (turns.size + conversations.size > 0) {
      this.index.transaction(() => {
        for (const id of turns) for (const owner of this.#indexTurn(id)) conversations.add(owner)
        for (const id of conversations) this.#indexConversation(id)
      })
    }
    return { turns, conversations }
  }

  /** Returns the conversations that the turn was in, and is in. */
  #indexTurn(id: string): string[] {
    // Stamped before it is read: a change in between then shows as a difference next time.
    const stamp = this.#turnStamp(id)
    const before = this.index.turn(id)
    const turn = readTurn(this.#layout, id, this.handoff.turns.get(id))
    if (turn === undefined) this.index.removeTurn(id)
    else this.index.putTurn(digestOf(turn), stamp, searchableText(turn))
    return [before?.conversationId, turn?.meta.conversationId].filter((owner) => owner !== undefined)
  }

  #indexConversation(id: string): void {
    const stamp = this.#conversationStamp(id)
    let record: ConversationRecord | undefined
    let recordIsDamaged = false
    try {
      record = readRecord(this.#layout.file('conversation', id), ConversationRecord)
    } catch {
      recordIsDamaged = true
    }
    const sources = {
      turns: this.index.turns(id),
      record,
      recordIsDamaged,
      handoff: this.handoff.conversations.get(id),
    }
    this.index.putConversation(id, stamp, summarize(id, sources))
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

/** A reply that is still growing is in the journal, which no stamp covers. */
function searchableText({ state, prompt, reply }: Turn): string {
  return isUnfinished(state) ? prompt : `${prompt}\n${reply}`
}

function entryStamp(entry: object | undefined): string {
  return entry ? hash('sha1', JSON.stringify(entry), 'base64url') : ''
}
