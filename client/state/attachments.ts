/** Turns the user's files into a draft's images, and refuses those that Codex would drop or reject. */
import { LIMITS } from '../../lib/contract/limits.ts'
import { PanelError } from './api.ts'
import { randomId } from './storage.ts'

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']

/** How those four formats begin, read as Latin-1. A file's name and type may be wrong. */
const SIGNATURE = /^(\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP)/s

export interface Attachment {
  readonly id: string
  readonly name: string
  readonly bytes: number
  /** A `data:` URL. */
  readonly url: string
}

function readDataUrl(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result))
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

async function readImage(file: File): Promise<Attachment> {
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()))
  if (!SIGNATURE.test(start)) throw new PanelError({ code: 'image_type', error: file.name })
  const bitmap = await createImageBitmap(file).catch((cause: unknown) => {
    throw new PanelError({ code: 'image_damaged', error: file.name }, { cause })
  })
  bitmap.close()
  return { id: randomId(), name: file.name, bytes: file.size, url: await readDataUrl(file) }
}

/** Reads all of the files, or none. `attached` are the images that the draft has already. */
export function readImages(files: readonly File[], attached: readonly Attachment[]): Promise<Attachment[]> {
  const sizes = [...attached.map(({ bytes }) => bytes), ...files.map(({ size }) => size)]
  if (sizes.length > LIMITS.images || sizes.reduce((sum, bytes) => sum + bytes, 0) > LIMITS.imageBytes) {
    return Promise.reject(new PanelError({ code: 'image_limit' }))
  }
  return Promise.all(files.map(readImage))
}
