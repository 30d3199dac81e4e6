/** Reads and writes single files in a store that may have been planted: no link is followed, in either direction. */
import { randomBytes } from 'node:crypto'
import { closeSync, constants, lstatSync, openSync, readSync } from 'node:fs'
import { rename, rm, writeFile } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { BridgeError, messageOf } from '../../contract/errors.ts'

const MAX_FILE_BYTES = 128 * 1024 * 1024
const RENAME_RETRIES = 20

/** Opens a regular file for reading. `undefined` when it is absent; throws for a link, a pipe or a directory. */
export function openRegular(path: string): { fd: number; size: number } | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (stats === undefined) return undefined
  if (!stats.isFile()) throw new BridgeError('store_unsafe', `${path} is not a regular file. Move it away.`)
  return { fd: openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK), size: stats.size }
}

/** With `headBytes`, only the file's beginning. */
export function readBytes(path: string, headBytes = Number.POSITIVE_INFINITY): Buffer | undefined {
  const file = openRegular(path)
  if (file === undefined) return undefined
  try {
    const size = Math.min(file.size, headBytes)
    if (size > MAX_FILE_BYTES) throw new BridgeError('too_large', `${path} is over ${MAX_FILE_BYTES} bytes.`)
    // One byte more than was listed shows that the file was replaced by a longer one since.
    const bytes = Buffer.allocUnsafe(size + 1)
    const read = readSync(file.fd, bytes)
    return read > size && size < headBytes ? readBytes(path, headBytes) : bytes.subarray(0, Math.min(read, size))
  } finally {
    closeSync(file.fd)
  }
}

/** UTF-8, or whatever a byte-order mark says. */
export function readText(path: string, headBytes?: number): string | undefined {
  const bytes = readBytes(path, headBytes)
  return bytes && legacyHookDecode(bytes)
}

export type NewFile = readonly [path: string, content: string | Uint8Array]

/**
 * Replaces each file whole or not at all. They reach the disk side by side, and then appear in the order given.
 * The usual libraries write through a link at `path`; this replaces the link.
 */
export async function replaceFiles(...files: NewFile[]): Promise<void> {
  await (await draftFiles(files)).commit()
}

/** Files that are on the disk, and not yet in their places. */
export interface Draft {
  commit(): Promise<void>
  discard(): Promise<unknown>
}

export async function draftFiles(files: readonly NewFile[]): Promise<Draft> {
  const suffix = `.${randomBytes(4).toString('hex')}.tmp`
  const writes = files.map(([path, content]) => writeFile(path + suffix, content, { flag: 'wx', flush: true }))
  const discard = async (): Promise<unknown> => {
    await Promise.allSettled(writes)
    return Promise.allSettled(files.map(([path]) => rm(path + suffix, { force: true })))
  }
  const fail = async (error: unknown): Promise<never> => {
    await discard()
    throw error
  }
  const commit = async (): Promise<void> => {
    for (const [path] of files) await renamePatiently(path + suffix, path).catch(fail)
  }
  await Promise.all(writes).catch(fail)
  return { commit, discard }
}

/** Windows refuses while a reader or a virus scanner has the target open. */
async function renamePatiently(from: string, to: string, retries = RENAME_RETRIES): Promise<void> {
  try {
    await rename(from, to)
  } catch (error) {
    if (retries === 0 || !/^(EPERM|EBUSY|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error
    await delay(25)
    await renamePatiently(from, to, retries - 1)
  }
}

/** Changes whenever the file does. Empty when it is absent. */
export function stampOf(path: string): string {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false })
    return stats ? `${stats.ino}/${stats.size}/${stats.ctimeMs}` : ''
  } catch {
    return '?' // Such as a name that is too long. Reading the record reports it, and the others are indexed.
  }
}

export function storeFailure(root: string, cause: unknown): BridgeError {
  if (cause instanceof BridgeError) return cause
  return new BridgeError(
    'store_failed',
    `Cannot use ${root} (${messageOf(cause)}). Check that its disk has room and that it is writable.`,
    { cause },
  )
}
