/** What a page of the list says about the store as a whole. */

export interface Restorable {
  readonly conversations: number
  /** When the latest of them last changed, in epoch milliseconds. */
  readonly updatedAt: number
}

/** Counted in turns. */
export interface Indexing {
  readonly done: number
  readonly total: number
}

export interface StoreStatus {
  /** What the second copy holds and `.bridge/` has lost. The user may restore it or forget it. */
  readonly restorable: Restorable | null
  /** Set while many turns are being indexed. The page may then lack older conversations, and older turns of its own. */
  readonly indexing: Indexing | null
}

export interface PrunedLogs {
  readonly files: number
  readonly bytes: number
}
