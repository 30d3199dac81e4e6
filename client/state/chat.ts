/** The conversation on screen, or a new one: its history, its draft, its settings, and sending to it. */
import { batch, computed, type ReadonlySignal, signal } from '@preact/signals'
import type { Choices } from '../../lib/contract/requests.ts'
import type { ReviewTarget, Turn } from '../../lib/contract/turn.ts'
import { type Controls, controlsOf } from './choices.ts'
import type { Draft, Message } from './draft.ts'
import { History } from './history.ts'
import { approvalKey } from './storage.ts'
import { Task } from './task.ts'
import type { Workspace } from './workspace.ts'

export class Chat {
  /** Missing until the first message opens a conversation. */
  readonly history: History | undefined
  readonly draft: Draft
  readonly controls: ReadonlySignal<Controls>
  /** Whatever puts a message on its way: sending, steering and retrying. */
  readonly sending = new Task()
  /** Counts accepted messages, so that the view can go to each. */
  readonly sent = signal(0)
  readonly #workspace: Workspace
  readonly #picked = signal<Choices>({})

  constructor(workspace: Workspace, conversationId: string | undefined, picked: Choices = {}) {
    this.#workspace = workspace
    this.#picked.value = picked
    this.history = conversationId === undefined ? undefined : new History(workspace, conversationId)
    this.draft = workspace.draftOf(conversationId)
    this.controls = computed(() => {
      const conversation = this.history?.conversation.value
      const own = { picked: this.#picked.value, conversation, catalog: workspace.catalog.data.value }
      // Until its record has been read, a default would overwrite what the conversation last used.
      if (this.history && !conversation) return { ...controlsOf(own), choices: own.picked }
      const rememberedEngine = workspace.page.rememberedEngine.value || undefined
      return controlsOf({ ...own, rememberedEngine, defaults: workspace.defaults.value })
    })
  }

  pick(choices: Choices): void {
    batch(() => {
      this.#picked.value = { ...this.#picked.value, ...choices }
      if (choices.engine) this.#workspace.page.rememberedEngine.value = choices.engine
    })
  }

  attach(files: readonly File[]): Promise<void> {
    // Its own task, because a paste must not take the place of a send that is under way.
    return this.#workspace.acting.run(() => this.draft.attach(files))
  }

  /** During a turn, the host queues the message. */
  send(): Promise<void> {
    return this.#submit(this.draft.message, async ({ text, images }) => {
      const { conversationId } = await this.#workspace.api.post('send', {
        ...this.#turnSettings(),
        conversationId: this.history?.id,
        message: text,
        images: images.map(({ url }) => url),
      })
      return conversationId
    })
  }

  /** One that comes too late becomes the next turn. A steer is text, so images stay in the draft. */
  steer(conversationId: string): Promise<void> {
    return this.#submit({ ...this.draft.message, images: [] }, async ({ text }) => {
      await this.#workspace.api.post('steer', { conversationId, message: text, approvalKey: approvalKey() })
      return conversationId
    })
  }

  /** Uses the composer's present settings, so that changing one can mend the failure. */
  retry({ id, meta }: Turn): Promise<void> {
    return this.sending.run(async () => {
      const conversationId = this.history?.id ?? meta.conversationId
      const accepted = await this.#workspace.api.post('retry', { ...this.#turnSettings(), conversationId, turnId: id })
      this.sent.value += 1
      // A review is tried again in a conversation of its own.
      if (accepted.conversationId !== conversationId) this.#workspace.select(accepted.conversationId)
    })
  }

  /** A review opens a conversation of its own. */
  async review(target: ReviewTarget): Promise<void> {
    const { model, reasoning, isolate } = this.controls.value.choices
    const ref = target.type === 'uncommitted' ? {} : { [target.type]: target.ref }
    const review = await this.#workspace.api.post('review', { ...ref, model, reasoning, isolate, wait: false })
    this.#workspace.select(review.conversationId)
  }

  #turnSettings() {
    return { ...this.controls.value.choices, wait: false, approvalKey: approvalKey() }
  }

  /** The draft is cleared only once the host has recorded it. */
  async #submit(message: Message, deliver: (message: Message) => Promise<string>): Promise<void> {
    if (this.draft.blank.value || this.sending.busy.value) return
    await this.sending.run(async () => {
      const conversationId = await deliver(message)
      batch(() => {
        this.draft.remove(message)
        this.sent.value += 1
        if (this.history || this.#workspace.chat.value !== this) return
        this.draft.moveTo(this.#workspace.draftOf(conversationId))
        this.#workspace.select(conversationId, this.controls.value.choices)
      })
    })
  }
}
