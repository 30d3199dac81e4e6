/**
 * The log, for errors that are caught and not passed on. The plugin sends it to DSH's logger, and the command line
 * to stderr. Never put a prompt, a reply or a secret in it.
 */
import { messageOf } from '../contract/errors.ts'

/** Past this many kinds, the log forgets which ones it has seen. */
const MAX_KINDS = 1000

export type LogListener = (message: string) => void

const listeners = new Set<LogListener>()
const seenKinds = new Set<string>()

/** Returns a function that removes the listener. */
export function onLog(listener: LogListener): () => void {
  listeners.add(listener)
  seenKinds.clear()
  return () => void listeners.delete(listener)
}

/** Logs `problem` once for each kind of cause, so that a fault that repeats does not fill the log. */
export function logOnce(problem: string, cause?: unknown): void {
  const kind = `${problem}\n${cause instanceof Error ? (errorCode(cause) ?? cause.name) : ''}`
  if (seenKinds.has(kind)) return
  if (seenKinds.size >= MAX_KINDS) seenKinds.clear()
  seenKinds.add(kind)
  for (const listener of listeners) listener(cause === undefined ? problem : `${problem}: ${messageOf(cause)}`)
}

/** A handler for `.catch`. It logs the error, and gives `fallback` in the place of the result. */
export function logged(problem: string): (cause: unknown) => undefined
export function logged<T>(problem: string, fallback: T): (cause: unknown) => T
export function logged<T>(problem: string, fallback?: T): (cause: unknown) => T | undefined {
  return (cause) => {
    logOnce(problem, cause)
    return fallback
  }
}

/** The code of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined
}
