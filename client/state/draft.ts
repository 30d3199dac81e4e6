/** An unsent message with the settings chosen for it, saved as it is typed. */
import { batch, computed, type Signal, signal } from '@preact/signals'
import { type Attachment, readImages } from './attachments.ts'
import { type DraftRecord, DraftStore } from './draft-store.ts'
import { randomId } from './storage.ts'

export interface Message {
  readonly text: string
  readonly images: readonly Attachment[]
}

const SANDBOXES_NARROWEST_FIRST = ['read-only', 'workspace-write', 'danger-full-access'] as const

export class Draft {
  readonly text = computed(() => this.#record.value.text)
  readonly picked = computed(() => this.#record.value.picked)
  readonly images = signal<readonly Attachment[]>([])
  /** It has no words. */
  readonly blank = computed(() => this.text.value.trim() === '')
  /** It has nothing to send. */
  readonly empty = computed(() => this.blank.value && this.images.value.length === 0)
  /** Resolves once the stored images are back. */
  readonly loaded: Promise<void>
  readonly #store: DraftStore
  readonly #record: Signal<DraftRecord>

  constructor(key: string) {
    this.#store = new DraftStore(key, {
      images: () => this.images.value,
      onSentElsewhere: (requestId) => requestId === this.requestId && this.discard(),
    })
    this.#record = signal(this.#store.read() ?? { text: '', imageIds: [], picked: {}, requestId: '' })
    this.loaded = this.#loadImages()
  }

  get message(): Message {
    return { text: this.text.value, images: this.images.value }
  }

  get requestId(): string {
    return this.#record.value.requestId
  }

  write(text: string): void {
    this.#save({ text, requestId: randomId() })
  }

  pick(choices: DraftRecord['picked']): void {
    this.#save({ picked: { ...this.picked.value, ...choices } })
  }

  /** Settings with no message are not a draft worth keeping. */
  forgetPicksIfEmpty(): void {
    if (this.blank.value && this.#record.value.imageIds.length === 0) this.#save({ picked: {} })
  }

  async attach(files: readonly File[]): Promise<void> {
    await this.loaded
    this.add({ text: '', images: await readImages(files, this.images.value) })
  }

  add({ text, images }: Message): void {
    this.#replace([this.text.value, text].filter(Boolean).join('\n\n'), [...this.images.value, ...images])
  }

  /** Takes out a part, and leaves whatever was typed or attached since. */
  remove({ text, images }: Message): void {
    const rest = this.text.value.startsWith(text) ? this.text.value.slice(text.length) : this.text.value
    this.#replace(
      rest,
      this.images.value.filter((image) => !images.includes(image)),
    )
  }

  /** Takes out what the host has recorded, here and in the tabs that hold the same draft. */
  removeSent(message: Message, requestId: string): void {
    this.#store.announceSent(requestId)
    this.remove(message)
    this.forgetPicksIfEmpty()
  }

  discard(): void {
    this.remove(this.message)
    this.forgetPicksIfEmpty()
  }

  /** Two drafts that become one get the narrower of their sandboxes. */
  moveTo(other: Draft): void {
    const { message } = this
    const picked = this.picked.value
    const sandboxes = [picked.sandbox, other.empty.value ? undefined : other.picked.value.sandbox]
    const sandbox = SANDBOXES_NARROWEST_FIRST.find((mode) => sandboxes.includes(mode))
    batch(() => {
      if (!this.empty.value) other.pick({ ...picked, ...(sandbox && { sandbox }) })
      other.add(message)
      this.discard()
    })
  }

  async #loadImages(): Promise<void> {
    const { imageIds } = this.#record.value
    const images = await this.#store.readImages(imageIds)
    if (images.every(({ id }) => imageIds.includes(id))) {
      if (images.length > 0) this.images.value = [...images, ...this.images.value]
      return
    }
    // They are from version 0.1, which did not store the sandbox.
    this.pick({ sandbox: 'read-only' })
    this.add({ text: '', images })
  }

  #replace(text: string, images: readonly Attachment[]): void {
    if (images.length !== this.images.value.length) this.#store.writeImages(images)
    batch(() => {
      this.images.value = images
      this.#save({ text, imageIds: images.map(({ id }) => id), requestId: randomId() })
    })
  }

  #save(changes: Partial<DraftRecord>): void {
    this.#record.value = { ...this.#record.value, ...changes }
    this.#store.write(this.#record.value)
  }
}
