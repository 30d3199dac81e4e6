/** Looks strings up in the language that DSH has chosen. A component that calls `t` follows a change of it. */
import { signal } from '@preact/signals'
import { en, type Key } from './en.ts'

type Params = Record<string, string | number>

interface Translator {
  /** A BCP 47 tag. */
  readonly language: string
  readonly translate: (key: string, params?: Params) => string
}

export const translator = signal<Translator>({ language: 'en', translate: (key) => key })

/** For a key built from the host's data, which may be newer than this page. */
export const isKey = (key: string): key is Key => Object.hasOwn(en, key)

export function t(key: Key, params?: Params): string {
  return translator.value.translate(key, params)
}
