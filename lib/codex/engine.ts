/** What an engine is given, and what it gives back. Nothing above this knows how Codex is driven. */
import type { BridgeError } from '../contract/errors.ts'
import type { Answers, Ask, Progress } from '../contract/items.ts'
import type { Settings } from '../contract/settings.ts'
import type { JsonSchema, ReviewTarget } from '../contract/turn.ts'
import type { Exit, Stream } from './launch/process.ts'
import type { TurnFacts } from './threads/rollout.ts'

export interface TurnSpec {
  readonly workspace: string
  /** `null` starts a thread. */
  readonly threadId: string | null
  readonly prompt: string
  readonly settings: Settings
  /** Absolute paths inside the workspace. */
  readonly images: readonly string[]
  readonly outputSchema: { readonly schema: JsonSchema; readonly file: string } | undefined
  readonly review: ReviewTarget | undefined
  /** A person is there to approve and to answer. */
  readonly attended: boolean
}

export interface Verdict {
  readonly allow: boolean
  readonly answers?: Answers
}

/** Resolves to `false` when the turn ended first. */
export type Steer = (text: string) => Promise<boolean>

/** The turn's side of the work. Only `begin` may throw. */
export interface TurnPort {
  readonly signal: AbortSignal
  /** The wait for the thread is over, and Codex is about to work. A second call only checks `signal`. */
  begin(): void
  thread(threadId: string): void
  progress(progress: Progress): void
  warn(text: string): void
  log(stream: Stream, line: string): void
  /** `withdrawn` aborts when Codex no longer waits for the answer. */
  ask(ask: Ask, withdrawn: AbortSignal): Promise<Verdict>
  steerable(steer: Steer): void
  /** Codex has completed the turn and is shutting down. Its exit can still fail the turn. */
  completed(facts: TurnFacts): void
}

export interface TurnEnd extends Exit {
  /** Absent when Codex completed the turn. */
  readonly error?: BridgeError
  readonly facts: TurnFacts
  /** Steers that Codex took and never read. */
  readonly unheard: readonly string[]
}

export const OVERLONG_LINE = 'Codex printed a line over 32 MB, which was skipped.'

/** Every bridge process takes this lock before it lets Codex write to the thread. */
export const threadLock = (threadId: string): string => `thread:${threadId}`
