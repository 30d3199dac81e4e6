/** An unsent message, saved as it is typed: its text in localStorage and its images in IndexedDB. */
import { computed, type Signal, signal } from '@preact/signals'
import { createStore, del, get, set } from 'idb-keyval'
import { LIMITS } from '../../lib/contract/limits.ts'
import { PanelError } from './api.ts'
import { storageKey, stored } from './storage.ts'

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']

export interface Attachment {
  readonly name: string
  readonly bytes: number
  /** A `data:` URL. */
  readonly url: string
}

export interface Message {
  readonly text: string
  readonly images: readonly Attachment[]
}

const database = createStore(storageKey('drafts'), 'images')

function readImage(file: File): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve({ name: file.name, bytes: file.size, url: String(reader.result) })
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

export class Draft {
  readonly text: Signal<string>
  readonly images = signal<readonly Attachment[]>([])
  readonly blank = computed(() => this.text.value.trim() === '')

  constructor(key: string) {
    this.text = stored<string>(`draft:${key}`, '')
    // Where IndexedDB is forbidden or full, the images last as long as the page.
    this.#keepImages(key).catch(() => {})
  }

  get message(): Message {
    return { text: this.text.value, images: this.images.value }
  }

  /** Takes all of the files, or none. */
  async attach(files: readonly File[]): Promise<void> {
    if (files.some(({ type }) => !IMAGE_TYPES.includes(type))) throw new PanelError({ code: 'image_type' })
    const sizes = [...this.images.value.map(({ bytes }) => bytes), ...files.map(({ size }) => size)]
    if (sizes.length > LIMITS.images || sizes.reduce((sum, bytes) => sum + bytes, 0) > LIMITS.imageBytes) {
      throw new PanelError({ code: 'image_limit' })
    }
    this.add({ text: '', images: await Promise.all(files.map(readImage)) })
  }

  add({ text, images }: Message): void {
    this.text.value = [this.text.value, text].filter(Boolean).join('\n\n')
    this.images.value = [...this.images.value, ...images]
  }

  /** Takes out what was sent, and leaves whatever was typed or attached since. */
  remove({ text, images }: Message): void {
    if (this.text.value.startsWith(text)) this.text.value = this.text.value.slice(text.length)
    this.images.value = this.images.value.filter((image) => !images.includes(image))
  }

  moveTo(other: Draft): void {
    const { message } = this
    this.remove(message)
    other.add(message)
  }

  async #keepImages(key: string): Promise<void> {
    const saved = await get<Attachment[]>(key, database)
    if (saved) this.images.value = [...saved, ...this.images.value]
    this.images.subscribe((images) => {
      const saving = images.length > 0 ? set(key, images, database) : del(key, database)
      saving.catch(() => {})
    })
  }
}
