/** One store as the worker thread holds it: its index, its second copy, and the slow work on both. */
import type { ListRequest } from '../contract/requests.ts'
import type { ConversationPage } from '../contract/responses.ts'
import type { PrunedLogs, StoreStatus } from '../contract/store.ts'
import type { Turn } from '../contract/turn.ts'
import { logged, logOnce } from '../system/log.ts'
import { Copier } from './copy/copier.ts'
import { Copies } from './copy/copies.ts'
import { eraseCopy, findRestorable, restoreEnding, restoreFrom } from './copy/restore.ts'
import { Layout } from './files/layout.ts'
import { pruneLogs } from './files/prune.ts'
import { FreshIndex } from './index/fresh-index.ts'
import { Reader } from './index/reader.ts'
import type { RecordIds, RecordKind } from './index/record-ids.ts'
import { removeConversation } from './remove.ts'

export interface StoreAddress {
  readonly root: string
  /** Without it the store has no second copy. */
  readonly stateDirectory: string | undefined
}

export class OpenStore extends Reader {
  readonly #layout: Layout
  readonly #index: FreshIndex
  readonly #copies: Copies | undefined
  readonly #copier: Copier | undefined
  #restoring: Promise<void> | undefined

  constructor({ root, stateDirectory }: StoreAddress, changed: (ids: RecordIds) => void) {
    const layout = new Layout(root)
    const index = new FreshIndex(layout, { changed, caughtUp: (anyFile) => void this.#copier?.update(anyFile) })
    super(index)
    this.#layout = layout
    this.#index = index
    this.#copies = stateDirectory === undefined ? undefined : new Copies(layout, stateDirectory)
    this.#copier = this.#copies && new Copier(layout, this.#copies, () => index.complete)
    try {
      this.#copies?.claimMoved()
    } catch (error) {
      logOnce('The second copy of a moved workspace could not be moved', error)
    }
  }

  override async list(request: ListRequest): Promise<ConversationPage & StoreStatus> {
    const page = await super.list(request)
    const restorable = this.#copies && findRestorable(this.#layout, this.#copies)
    return { ...page, restorable: (await restorable?.catch(logged('The second copy could not be read'))) ?? null }
  }

  override async unfinished(known: readonly string[]): Promise<Turn[]> {
    const turns = await super.unfinished(known)
    const ended: string[] = []
    for (const { id } of turns) {
      const restored = this.#copies && restoreEnding(id, this.#layout, this.#copies)
      if (await restored?.catch(logged("A turn's ending could not be restored"))) ended.push(id)
    }
    if (ended.length > 0) this.#index.touch('turns', ended)
    return turns.filter(({ id }) => !ended.includes(id))
  }

  touch(kind: RecordKind, ids: readonly string[]): void {
    this.#index.touch(kind, ids)
  }

  /** It never rejects: a store that cannot be restored is still used. */
  restoreIfLostDuringTurn(): Promise<void> {
    const restore = async (): Promise<void> => {
      const copy = this.#copies?.findLostDuringTurn()
      if (copy) await this.#restoreFrom([copy], false)
    }
    this.#restoring ??= restore()
      .catch(logged('The store vanished during a turn, and could not be restored'))
      .finally(() => {
        this.#restoring = undefined
      })
    return this.#restoring
  }

  async restore(): Promise<void> {
    await this.#restoreFrom(this.#copies?.lost() ?? [], true)
    await this.forget()
    await this.updateCopy()
  }

  async forget(): Promise<void> {
    const copies = this.#copies
    if (copies) await this.#pausingCopier(() => Promise.all(copies.lost().map((copy) => eraseCopy(copy, copies))))
  }

  /** Resolves when the index and the second copy have all that the files have. */
  async updateCopy(): Promise<void> {
    await this.#index.query(() => {}, { depth: 'everything' })
    await this.#copier?.update(true)
  }

  async remove(id: string): Promise<void> {
    const turns = await this.#index.query(({ indexer }) => indexer.index.turns(id), { depth: 'edits' })
    const ids = turns.map((turn) => turn.id)
    this.#copies?.claimMoved()
    await this.#pausingCopier(async () => {
      try {
        await removeConversation(id, turns, this.#layout, this.#copies)
      } finally {
        this.#index.touch('turns', ids)
        this.#index.touch('conversations', [id])
      }
      await this.#index.query(({ indexer }) => indexer.index.eraseLeftovers())
    })
  }

  pruneLogs(before: number): Promise<PrunedLogs> {
    return pruneLogs(this.#layout, before)
  }

  /** Whether it is indexing, copying or restoring in the background. */
  isBusy(): boolean {
    return this.#index.isBusy || this.#copier?.isBusy === true || this.#restoring !== undefined
  }

  async close(): Promise<void> {
    await this.#restoring
    await this.#copier?.close()
    this.#index.close()
  }

  async #restoreFrom(lost: readonly Layout[], asked: boolean): Promise<void> {
    const copies = this.#copies
    if (copies === undefined || lost.length === 0) return
    await this.#pausingCopier(async () => {
      for (const copy of lost) await restoreFrom(copy, this.#layout, copies, asked)
    }).finally(() => this.#index.reset())
  }

  #pausingCopier<T>(work: () => Promise<T>): Promise<T> {
    return this.#copier ? this.#copier.pausing(work) : work()
  }
}
