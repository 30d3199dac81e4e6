/** What the browser remembers. Storage may be full or forbidden; a value then lasts as long as the page. */
import { type Signal, signal } from '@preact/signals'

export const storageKey = (name: string): string => `dsh-codex-bridge:${name}`

function read<Value>(name: string, fallback: Value): Value {
  try {
    const value = JSON.parse(localStorage.getItem(storageKey(name)) ?? 'null')
    return typeof value === typeof fallback ? value : fallback
  } catch {
    return fallback
  }
}

function write(name: string, value: unknown): void {
  try {
    localStorage.removeItem(storageKey(name))
    if (value !== undefined) localStorage.setItem(storageKey(name), JSON.stringify(value))
  } catch {
    // The signal still holds the value.
  }
}

/** A signal that is saved whenever it changes. The fallback takes no room. */
export function stored<Value extends string | number | boolean>(name: string, fallback: Value): Signal<Value> {
  const value = signal(read(name, fallback))
  value.subscribe((next) => write(name, next === fallback ? undefined : next))
  return value
}

let pageKey: string | undefined

/** The secret that lets this browser, and no script, answer the approvals of the turns that it sent. */
export function approvalKey(): string {
  // `crypto.randomUUID` is missing on a plain-HTTP host other than localhost.
  pageKey ??= read('approvalKey', '') || crypto.getRandomValues(new Uint32Array(8)).join('-')
  write('approvalKey', pageKey)
  return pageKey
}
