/** Where each file of a `.bridge/` store is. Every path is built here, from a checked id, so none leads outside. */
import { randomBytes } from 'node:crypto'
import { lstatSync, mkdirSync, rmSync, type Stats, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { BridgeError } from '../../contract/errors.ts'
import { RecordId } from '../../contract/settings.ts'
import { tryJson } from '../../system/json.ts'
import { readText } from './io.ts'

export const FORMAT_VERSION = 1
const Format = z.object({ formatVersion: z.number() })

const FOLDERS = ['outbox', 'inbox', 'logs', 'conversations', 'running'] as const
export type Folder = (typeof FOLDERS)[number]

/** A record's files: folder, and what follows the id. */
export const FILES = {
  prompt: ['outbox', '.prompt.md'],
  schema: ['outbox', '.schema.json'],
  reply: ['inbox', '.reply.md'],
  meta: ['inbox', '.json'],
  stdout: ['logs', '.stdout.jsonl'],
  stderr: ['logs', '.stderr.log'],
  journal: ['running', '.jsonl'],
  conversation: ['conversations', '.json'],
} as const satisfies Record<string, readonly [Folder, string]>
export type FileKind = keyof typeof FILES

export const HANDOFF_FILE = 'conversations.json'
export const IMAGE_NAME = /\.image-\d+\.(png|jpeg|gif|webp)$/

/** `m-` for a turn or `c-` for a conversation, the local time, and a random part. */
export function newId(prefix: 'm' | 'c', at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString()
  const time = local.slice(0, 19).replaceAll(/[-:]/g, '').replace('T', '-')
  return `${prefix}-${time}-${randomBytes(4).toString('hex')}`
}

function checked(name: string): string {
  if (RecordId.safeParse(name).success) return name
  throw new BridgeError('invalid', `${JSON.stringify(name)} must be an id, with no path separator.`)
}

export class Layout {
  readonly root: string
  readonly index: string

  constructor(root: string) {
    this.root = root
    this.index = join(root, 'index.sqlite')
  }

  file(kind: FileKind, id: string): string {
    const [folder, suffix] = FILES[kind]
    return join(this.root, folder, checked(id) + suffix)
  }

  image(name: string): string {
    return join(this.root, 'outbox', checked(name))
  }

  /**
   * Refuses a store that is of a newer format, or whose folders are links. Returns what it found of
   * the root and then each folder.
   */
  inspect(): (Stats | undefined)[] {
    const found = ['', ...FOLDERS].map((folder) => {
      const path = join(this.root, folder)
      const stats = lstatSync(path, { throwIfNoEntry: false })
      if (stats === undefined || stats.isDirectory()) return stats
      throw new BridgeError(
        'store_unsafe',
        `${path} is a link or a file, where the bridge needs a real directory. Move it away.`,
      )
    })
    const format = tryJson(Format, readText(join(this.root, 'format.json')) ?? '')
    if (format && format.formatVersion > FORMAT_VERSION) {
      throw new BridgeError(
        'store_newer',
        `${this.root} has format ${format.formatVersion}, and this release reads format ${FORMAT_VERSION}. Update dsh-codex-bridge.`,
      )
    }
    return found
  }

  /** Makes the store ready for a write. Codex can remove or replace it at any time, so every write comes here first. */
  prepare(): void {
    if (this.inspect().every(Boolean)) return
    mkdirSync(this.root, { recursive: true })
    this.hideFromGit()
    this.#createOnce('format.json', `${JSON.stringify({ formatVersion: FORMAT_VERSION })}\n`)
    // Last, because a store that has them all counts as ready.
    for (const folder of FOLDERS) mkdirSync(join(this.root, folder), { recursive: true })
  }

  hideFromGit(): void {
    this.#createOnce('.gitignore', '*\n')
  }

  #createOnce(name: string, text: string): void {
    const path = join(this.root, name)
    try {
      writeFileSync(path, text, { flag: 'wx' })
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException
      if (code === 'EEXIST') return
      // A full disk still makes the file, and an empty one would never be filled in.
      if (syscall === 'write') rmSync(path, { force: true })
      throw error
    }
  }
}
