/** The part of DSH's client context that the panel uses, typed here because DSH's exports change by release. */
import type { FunctionComponent } from 'react'

/** The package's name, which is also its id in every DSH registry. */
export const PLUGIN = 'dsh-codex-bridge'

export type Dispose = () => void

export interface Observable<Snapshot> {
  getSnapshot(): Snapshot
  subscribe(listener: () => void): Dispose
}

/** An entry of a list slot has an `id`, and one of a keyed slot a `key`. */
export type SlotEntry = { readonly name: string } & (
  | { readonly id: string; readonly order?: number; readonly label?: () => string }
  | { readonly key: string }
)

interface Slots {
  /** Runs `register` whenever the slot is declared. */
  inject(name: string, register: () => Dispose): void
  register<Props>(entry: SlotEntry, component: FunctionComponent<Props>): Dispose
}

interface Locale extends Observable<{ readonly active: string }> {
  register(namespace: string, dictionaries: Record<string, Record<string, string>>): Dispose
  bind(namespace: string): (key: string, params?: Record<string, unknown>) => string
}

export interface ClientContext {
  readonly slots: Slots
  readonly locale: Locale
  effect(start: () => Dispose, label: string): void
  /** Runs `start` once the services are there, and undoes its effects when one leaves. */
  inject<Services>(names: (keyof Services)[], start: (ctx: ClientContext & Services) => void): void
}
