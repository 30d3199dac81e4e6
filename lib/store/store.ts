/** One workspace's `.bridge/`. It writes here, and passes reads to the worker. */
import { existsSync, rmSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { BridgeError } from '../contract/errors.ts'
import type { ListRequest, ReadRequest } from '../contract/requests.ts'
import type { Conversation, ConversationPage } from '../contract/responses.ts'
import { isUnfinished, type Turn } from '../contract/turn.ts'
import { shieldBom } from '../system/text.ts'
import { type Draft, draftFiles, type NewFile, readBytes, replaceFiles, storeFailure } from './files/io.ts'
import { JournalReader } from './files/journal.ts'
import { IMAGE_NAME, Layout } from './files/layout.ts'
import { ConversationRecord, readRecord, recordText } from './files/records.ts'
import { TurnLog } from './files/turn-log.ts'
import type { RecordIds } from './index/indexer.ts'
import type { Reader, TurnPage } from './index/reader.ts'
import type { Answer, Readers } from './index/readers.ts'
import type { TurnDigest } from './index/summary.ts'
import { readHandoff } from './legacy/handoff.ts'

export { storeFailure } from './files/io.ts'
export type { JournalReader } from './files/journal.ts'
export { newId } from './files/layout.ts'
export type { ConversationRecord } from './files/records.ts'
export type { TurnLog } from './files/turn-log.ts'
export type { RecordIds } from './index/indexer.ts'
export type { TurnPage } from './index/reader.ts'
export { Readers } from './index/readers.ts'
export { promptHash, type TurnDigest } from './index/summary.ts'

export interface Image {
  readonly format: string
  readonly bytes: Uint8Array<ArrayBuffer>
}

export const storeRoot = (workspace: string): string => join(workspace, '.bridge')

export const imageNames = (turnId: string, images: readonly Image[]): string[] =>
  images.map(({ format }, at) => `${turnId}.image-${at + 1}.${format}`)

export class Store {
  readonly layout: Layout
  readonly #readers: Readers

  constructor(workspace: string, readers: Readers, _stateDirectory?: string) {
    this.layout = new Layout(storeRoot(workspace))
    this.#readers = readers
  }

  /** The `.bridge/` directory. */
  get root(): string {
    return this.layout.root
  }

  /** The path of a turn's whole reply, or of its output schema. */
  filePath(kind: 'reply' | 'schema', turnId: string): string {
    return this.layout.file(kind, turnId)
  }

  imagePath(name: string): string {
    return this.layout.image(name)
  }

  list(request: ListRequest): Promise<ConversationPage> {
    return this.#ask('list', request)
  }

  /** A conversation by its id, or by any thread that it has been on. */
  findConversation(id: string): Promise<Conversation | undefined> {
    return this.#ask('find', id)
  }

  /** Like `findConversation`, but it throws `not_found`. */
  async conversation(id: string): Promise<Conversation> {
    const conversation = await this.findConversation(id)
    if (conversation) return conversation
    throw new BridgeError('not_found', `${this.root} has no conversation ${id}. Check the id and the workspace.`)
  }

  /** One answer for each id. It is quicker than `findConversation`, because it never scans the files. */
  findConversations(ids: readonly string[]): Promise<(Conversation | undefined)[]> {
    return this.#ask('findAll', ids)
  }

  /** A conversation's turns, oldest first: all of them, or the newest `limit` before the turn `before`. */
  readPage(conversationId: string, page?: Pick<ReadRequest, 'limit' | 'before'>): Promise<TurnPage> {
    return this.#ask('page', conversationId, page)
  }

  /** Turns that do not exist are left out. */
  readTurns(ids: readonly string[]): Promise<Turn[]> {
    return this.#ask('turns', ids)
  }

  /** What the index knows of each of a conversation's turns, oldest first. */
  digests(conversationId: string): Promise<TurnDigest[]> {
    return this.#ask('digests', conversationId)
  }

  /** The queued and running turns, but for those in `exceptIds`. */
  unfinishedTurns(exceptIds: readonly string[]): Promise<Turn[]> {
    return this.#ask('unfinished', exceptIds)
  }

  /** Puts this process's writes into the index now, so that other processes see them even where watchers are slow. */
  async updateIndex(): Promise<void> {
    await this.#ask('findAll', [])
  }

  /** Changes are reported promptly from the next question on. */
  onChange(listener: (changed: RecordIds) => void): () => void {
    this.#readers.on(this.layout.root, listener)
    return () => this.#readers.off(this.layout.root, listener)
  }

  /** Records a new turn, whole or not at all. `images` are the files that `turn.meta.images` names. */
  addTurn(turn: Turn, images: readonly Image[]): Promise<void> {
    return this.#write('turns', [turn.id], async () => {
      const { images: names = [], outputSchema } = turn.meta
      const attached = names.map((name, at): NewFile => [this.layout.image(name), images[at]?.bytes ?? ''])
      if (outputSchema) attached.push([this.layout.file('schema', turn.id), JSON.stringify(outputSchema)])
      try {
        // The prompt goes last, because with no JSON beside it, it reads as a record of the script.
        await replaceFiles(...attached, ...this.#stateFiles(turn), this.#promptFile(turn))
      } catch (error) {
        await this.#removeFiles(turn).catch(() => {})
        throw error
      }
    })
  }

  /** Does the slow part of `saveTurn` ahead of time. */
  async draftTurn(turn: Turn): Promise<Draft> {
    this.layout.prepare()
    return draftFiles(this.#stateFiles(turn))
  }

  /** Records a turn's new state. A finished turn's items move from its journal into its JSON. */
  saveTurn(turn: Turn, draft?: Draft): Promise<void> {
    return this.#write('turns', [turn.id], async () => {
      await (draft ?? (await draftFiles(this.#stateFiles(turn)))).commit()
      if (isUnfinished(turn.state)) return
      // Codex may have cleaned the workspace during the turn.
      if (turn.prompt && !existsSync(this.layout.file('prompt', turn.id))) await replaceFiles(this.#promptFile(turn))
      rmSync(this.layout.file('journal', turn.id), { force: true })
    })
  }

  openLog(turnId: string): TurnLog {
    return new TurnLog(this.layout, turnId)
  }

  follow(turnId: string): JournalReader {
    return new JournalReader(this.layout.file('journal', turnId))
  }

  readImage(name: string): Image {
    this.layout.inspect()
    const format = IMAGE_NAME.exec(name)?.[1]
    const bytes = format && readBytes(this.layout.image(name))
    if (!format || !bytes) throw new BridgeError('not_found', `${this.layout.root} has no image ${name}.`)
    return { format, bytes: new Uint8Array(bytes) }
  }

  /** Changes a conversation's own file. The caller keeps other processes out meanwhile. */
  editConversation(id: string, changes: Partial<ConversationRecord>, createdAt: number): Promise<void> {
    return this.#write('conversations', [id], async () => {
      const path = this.layout.file('conversation', id)
      await replaceFiles([path, recordText({ createdAt, ...readRecord(path, ConversationRecord), ...changes })])
    })
  }

  /** Removes our files. Those of the older tools stay, behind a mark that hides them. */
  async removeConversation(id: string): Promise<void> {
    const { turns } = await this.#ask('page', id)
    const ours = turns.filter(({ old }) => !old)
    const path = this.layout.file('conversation', id)
    // Marked first, so that a crash leaves no half of a conversation in the list.
    await this.#write('conversations', [id], () => replaceFiles([path, recordText({ createdAt: 0, deleted: true })]))
    await this.#write(
      'turns',
      ours.map((turn) => turn.id),
      async () => {
        for (const turn of ours) await this.#removeFiles(turn)
      },
    )
    if (ours.length === turns.length && !readHandoff(this.layout).conversations.has(id)) {
      await this.#write('conversations', [id], () => rm(path))
    }
  }

  /** Sees every write that has finished, and waits for the store's first indexing. */
  #ask<Method extends keyof Reader>(method: Method, ...args: Parameters<Reader[Method]>): Answer<Method> {
    return this.#readers.ask(this.layout.root, method, args)
  }

  async #write(kind: keyof RecordIds, ids: readonly string[], work: () => Promise<void>): Promise<void> {
    try {
      this.layout.prepare()
      await work()
    } catch (cause) {
      throw storeFailure(this.layout.root, cause)
    } finally {
      // Messages reach the worker in order, so a later question sees this write without our waiting here.
      this.#ask('touch', kind, ids).catch(() => {})
    }
  }

  #promptFile({ id, prompt }: Turn): NewFile {
    return [this.layout.file('prompt', id), shieldBom(prompt)]
  }

  /** The reply goes first: a JSON that says `done` promises it. */
  #stateFiles({ id, state, meta, items, reply }: Turn): NewFile[] {
    const record = (kept: Turn['items']): NewFile => [
      this.layout.file('meta', id),
      recordText({ ...meta, items: kept }),
    ]
    return isUnfinished(state) ? [record([])] : [[this.layout.file('reply', id), shieldBom(reply)], record(items)]
  }

  async #removeFiles({ id, meta }: Turn): Promise<void> {
    const kinds = ['prompt', 'meta', 'reply', 'schema', 'stdout', 'stderr', 'journal'] as const
    const images = (meta.images ?? []).filter((name) => name.startsWith(`${id}.`) && IMAGE_NAME.test(name))
    const paths = [...kinds.map((kind) => this.layout.file(kind, id)), ...images.map((name) => this.layout.image(name))]
    for (const path of paths) await rm(path, { force: true })
  }
}
