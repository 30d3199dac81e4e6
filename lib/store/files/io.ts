/** Reads and writes single files in a store that may have been planted: no link is followed, in either direction. */
import { randomBytes } from 'node:crypto'
import { closeSync, constants, lstatSync, openSync, readdirSync, readSync } from 'node:fs'
import { rm, utimes, writeFile } from 'node:fs/promises'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { BridgeError, messageOf } from '../../contract/errors.ts'
import { errorCode, logged } from '../../system/log.ts'
import { renamePatiently } from '../../system/rename.ts'

const MAX_FILE_BYTES = 128 * 1024 * 1024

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

export type NewFile = readonly [path: string, content: string | Uint8Array, modifiedAt?: Date]

export interface WriteOptions {
  /** For the second copy: only the user may read the file, and the write does not wait for the disk. */
  readonly isCopy?: boolean
  /** Leaves a file alone that is there already. */
  readonly onlyIfAbsent?: boolean
}

/**
 * Replaces each file whole or not at all. They are written side by side, and then appear in the order given.
 * The usual libraries write through a link at `path`; this replaces the link.
 */
export async function replaceFiles(files: readonly NewFile[], options: WriteOptions = {}): Promise<void> {
  const suffix = `.${randomBytes(4).toString('hex')}.tmp`
  const writes = files.map(async ([path, content, modifiedAt]) => {
    await writeFile(path + suffix, content, { flag: 'wx', ...(options.isCopy ? { mode: 0o600 } : { flush: true }) })
    if (modifiedAt) await utimes(path + suffix, modifiedAt, modifiedAt)
  })
  try {
    await Promise.all(writes)
    for (const [path] of files) {
      if (options.onlyIfAbsent && isPresent(path)) await rm(path + suffix)
      else await renamePatiently(path + suffix, path)
    }
  } catch (error) {
    await Promise.allSettled(writes)
    await removeFiles(files.map(([path]) => path + suffix)).catch(logged('A temporary file could not be removed'))
    throw error
  }
}

/** A file that is absent counts as removed. */
export async function removeFiles(paths: readonly string[]): Promise<void> {
  for (const path of paths) await rm(path, { force: true })
}

/** Unlike `existsSync`, it counts a broken link. */
export function isPresent(path: string): boolean {
  return readStamp(path) !== ''
}

/** An absent directory is an empty one. */
export function listNames(directory: string): string[] {
  try {
    return readdirSync(directory)
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return []
    throw error
  }
}

/** Changes whenever the file does. Empty when it is absent. */
export function readStamp(path: string): string {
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
