/** A conversation's thread as Codex has it, which can hold turns that were made outside the bridge. */
import type { ErrorBody } from './errors.ts'
import type { Item } from './items.ts'

export interface TimelineMessage {
  readonly role: 'user' | 'assistant'
  /** Empty for the steps at the end of a turn that has no message after them. */
  readonly text: string
  readonly at: number
  /** It was not sent through the bridge. */
  readonly external: boolean
  /** Of an external message: what Codex did between the message before it and this one. */
  readonly steps?: readonly Item[]
}

/** Oldest first, over the time that the page of turns covers. Of our own turns it has the first and the last message. */
export interface Timeline {
  readonly file: string | null
  /** The directory in which Codex last worked on the thread. It need not be the workspace. */
  readonly cwd?: string
  readonly messages: readonly TimelineMessage[]
  /** Why Codex's side is missing: `thread_gone`, for one. */
  readonly problem?: ErrorBody
}
