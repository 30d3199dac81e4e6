/** The panel's state for one directory: which conversation is open, and what can be done to any of them. */
import { batch, computed, type Signal, signal } from '@preact/signals'
import type { Answers } from '../../lib/contract/items.ts'
import type { Choices } from '../../lib/contract/requests.ts'
import type { Conversation, ModelsResponse, StatusResponse } from '../../lib/contract/responses.ts'
import type { Engine } from '../../lib/contract/settings.ts'
import { Api } from './api.ts'
import { Chat } from './chat.ts'
import { ConversationList } from './conversation-list.ts'
import { Draft } from './draft.ts'
import { Feed } from './feed.ts'
import { approvalKey, stored } from './storage.ts'
import { Query, Task } from './task.ts'

/** What all workspaces of the page share. */
export interface PageState {
  /** Empty until the Live switch is first used. */
  readonly rememberedEngine: Signal<Engine | ''>
  /** Set to ask for the cursor in the composer, which clears it. */
  readonly focusWanted: Signal<boolean>
}

export type Shelf = 'chats' | 'archived' | 'threads'

export type Dialog =
  | { readonly kind: 'review' | 'context' }
  | { readonly kind: 'rename' | 'promote' | 'delete'; readonly conversation: Conversation }

export class Workspace {
  readonly directory: string
  readonly page: PageState
  readonly api: Api
  readonly feed: Feed
  /** The newest conversations, whatever is being searched for. */
  readonly recent: ConversationList
  readonly chat: Signal<Chat>
  readonly defaults = computed(() => this.recent.page.value?.defaults)
  readonly catalog = new Query<ModelsResponse>()
  readonly status = new Query<StatusResponse>()
  /** Actions with no place of their own in which to show a failure. */
  readonly acting = new Task()
  /** Whether the list of conversations is on screen, and where it was left. */
  readonly browsing = signal(false)
  readonly shelf = signal<Shelf>('chats')
  readonly search = signal('')
  readonly dialog = signal<Dialog | undefined>(undefined)
  readonly #selectedId: Signal<string>
  readonly #drafts = new Map<string, Draft>()

  constructor(directory: string, page: PageState) {
    this.directory = directory
    this.page = page
    this.api = new Api(directory)
    this.feed = new Feed(this.api.url('events'))
    this.recent = new ConversationList(this, { q: '', archived: false })
    this.#selectedId = stored<string>(`selected:${directory}`, '')
    this.chat = signal(new Chat(this, this.#selectedId.peek() || undefined))
  }

  /** Follows the host for as long as a panel shows this workspace. */
  watch(): () => void {
    const unwatch = this.recent.watch()
    const unsubscribe = this.feed.subscribe({
      onOpen: () => {
        if (this.status.problem.value || this.catalog.problem.value) this.checkCodex()
      },
      onEvent: (event) => {
        // A turn that went well disproves the advice.
        if (event.type === 'turn' && event.state === 'done' && this.status.data.value?.problem) this.checkCodex()
      },
    })
    if (this.status.data.peek()?.problem !== null) this.checkCodex()
    return () => {
      unwatch()
      unsubscribe()
    }
  }

  /** Starts Codex, so it is asked sparingly. */
  checkCodex(): void {
    void this.catalog.load((signal) => this.api.get('models', {}, signal))
    void this.status.load((signal) => this.api.get('status', {}, signal))
  }

  draftOf(conversationId: string | undefined): Draft {
    const key = JSON.stringify([this.directory, conversationId])
    const draft = this.#drafts.get(key) ?? new Draft(key)
    this.#drafts.set(key, draft)
    return draft
  }

  /** Shows a conversation, or with no id a new chat. */
  select(conversationId?: string, picked?: Choices): void {
    batch(() => {
      this.#selectedId.value = conversationId ?? ''
      this.chat.value = new Chat(this, conversationId, picked)
      this.acting.problem.value = null
      this.stopBrowsing()
    })
  }

  browse(shelf = this.shelf.value): void {
    batch(() => {
      this.shelf.value = shelf
      this.browsing.value = true
    })
  }

  stopBrowsing(): void {
    batch(() => {
      this.browsing.value = false
      this.page.focusWanted.value = true
    })
  }

  openDialog(dialog: Dialog): void {
    this.dialog.value = dialog
  }

  closeDialog(): void {
    this.dialog.value = undefined
  }

  /** Goes on elsewhere when a conversation cannot, with its draft or else with the message that failed. */
  carryOver(conversationId: string | undefined, unsent = ''): void {
    const { draft } = this.chat.value
    this.select(conversationId)
    if (draft.blank.value) this.chat.value.draft.add({ text: unsent, images: [] })
    draft.moveTo(this.chat.value.draft)
  }

  /** With `unsent`, the fork's composer takes over from the present one. */
  fork(conversationId: string, unsent?: string): Promise<void> {
    return this.acting.run(async () => {
      const fork = await this.api.post('fork', { conversationId })
      if (unsent === undefined) this.select(fork.conversationId)
      else this.carryOver(fork.conversationId, unsent)
    })
  }

  adopt(threadId: string): Promise<void> {
    return this.acting.run(async () => this.select((await this.api.post('adopt', { threadId })).conversationId))
  }

  stop(conversationId: string): Promise<void> {
    return this.acting.run(() => this.api.post('cancel', { conversationId }))
  }

  async answer(turnId: string, itemId: string, allow: boolean, answers?: Answers): Promise<void> {
    await this.api.post('approve', { turnId, itemId, allow, answers, approvalKey: approvalKey() })
    this.page.focusWanted.value = true
  }

  archive(conversationId: string, archived: boolean): Promise<void> {
    return this.acting.run(() => this.api.post('archive', { conversationId, archived }))
  }

  async delete(conversationId: string): Promise<void> {
    await this.api.post('delete', { conversationId })
    const draft = this.draftOf(conversationId)
    draft.remove(draft.message)
    if (this.#selectedId.value !== conversationId) return
    const browsing = this.browsing.value
    batch(() => {
      this.select()
      this.browsing.value = browsing
    })
  }
}
