/** The questions that can be asked of one store. It runs in the worker, where it may block. */
import { BridgeError } from '../../contract/errors.ts'
import type { ListRequest, ReadRequest } from '../../contract/requests.ts'
import type { Conversation, ConversationPage } from '../../contract/responses.ts'
import { isUnfinished, type Turn } from '../../contract/turn.ts'
import { Layout } from '../files/layout.ts'
import { readTurn } from '../files/read-turn.ts'
import { FreshIndex } from './fresh-index.ts'
import type { Indexer, RecordIds } from './indexer.ts'
import type { TurnDigest } from './summary.ts'

export interface TurnPage {
  readonly turns: Turn[]
  readonly nextBefore: string | null
  /** The time that the page covers. Together, the pages cover all time once. */
  readonly span: { readonly from: number; readonly to: number }
}

export class Reader {
  readonly #layout: Layout
  readonly #index: FreshIndex

  constructor(root: string, onChange: (changed: RecordIds) => void) {
    this.#layout = new Layout(root)
    this.#index = new FreshIndex(this.#layout, onChange)
  }

  list(request: ListRequest): Promise<ConversationPage> {
    return this.#index.query(({ index, handoff }) => ({ ...index.list(request), warnings: handoff.warnings }))
  }

  /** A conversation by its id, or by a thread that it has been on. */
  async find(id: string): Promise<Conversation | undefined> {
    const look = ({ index }: Indexer): Conversation | undefined =>
      index.conversation(id) ?? index.conversationOn(id.toLowerCase())
    // Another process may have made it a moment ago, on a drive whose watchers lag.
    return (await this.#index.query(look)) ?? this.#index.query(look, true)
  }

  /** Like `find`, for many, and content with what the watchers have seen. */
  findAll(ids: readonly string[]): Promise<(Conversation | undefined)[]> {
    return this.#index.query(({ index }) => ids.map((id) => index.conversation(id) ?? index.conversationOn(id)))
  }

  page(conversationId: string, { limit, before }: Pick<ReadRequest, 'limit' | 'before'> = {}): Promise<TurnPage> {
    return this.#index.query((indexer) => {
      const end = before === undefined ? undefined : indexer.index.turn(before)
      if (before !== undefined && end?.conversationId !== conversationId) {
        throw new BridgeError(
          'not_found',
          `Conversation ${conversationId} has no turn ${before}. Use "nextBefore" from /read.`,
        )
      }
      const found = indexer.index.turns(conversationId, limit === undefined ? undefined : limit + 1, end)
      const digests = found.slice(-(limit ?? 0))
      const first = found.length > digests.length ? digests[0] : undefined
      return {
        turns: this.#read(
          indexer,
          digests.map(({ id }) => id),
        ),
        nextBefore: first?.id ?? null,
        span: { from: first?.at ?? 0, to: end?.at ?? Infinity },
      }
    })
  }

  turns(ids: readonly string[]): Promise<Turn[]> {
    return this.#index.query((indexer) => this.#read(indexer, ids))
  }

  digests(conversationId: string): Promise<TurnDigest[]> {
    return this.#index.query(({ index }) => index.turns(conversationId))
  }

  /** Queued and running turns other than `known`, as their files have them now. */
  unfinished(known: readonly string[]): Promise<Turn[]> {
    return this.#index.query((indexer) => {
      const ids = indexer.index.unfinishedTurnIds().filter((id) => !known.includes(id))
      const turns = this.#read(indexer, ids)
      const unfinished = turns.filter(({ state }) => isUnfinished(state))
      if (unfinished.length < ids.length) this.#index.touch('turns', ids)
      return unfinished
    })
  }

  touch(kind: keyof RecordIds, ids: readonly string[]): void {
    this.#index.touch(kind, ids)
  }

  setHeard(heard: boolean): void {
    this.#index.setHeard(heard)
  }

  close(): void {
    this.#index.close()
  }

  #read({ handoff }: Indexer, ids: readonly string[]): Turn[] {
    return ids.flatMap((id) => readTurn(this.#layout, id, handoff.turns.get(id)) ?? [])
  }
}
