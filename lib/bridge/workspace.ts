/** What an operation of the bridge can use in one workspace. Each operation names only the parts that it needs. */
import { existsSync } from 'node:fs'
import type { Changes } from '../changes/index.ts'
import type { Codex } from '../codex/index.ts'
import type { Options } from '../config.ts'
import type { BridgeEvent } from '../contract/responses.ts'
import { type Store, storeRoot } from '../store/store.ts'
import type { Hosts } from '../system/hosts.ts'
import type { Locks, Ticket } from '../system/locks.ts'
import { logged } from '../system/log.ts'
import type { Slots } from '../system/slots.ts'
import type { Sessions } from './partner/sessions.ts'
import type { ActiveTurns } from './turn/active-turns.ts'
import type { Approvers } from './turn/approvers.ts'

/** Gets each event as JSON, which is made once for all subscribers. It must not throw. */
export type Subscriber = (json: string) => void

/** A cheap value, made for each request. It keeps the options of that moment, whatever happens to the config later. */
export interface Workspace {
  /** The directory's real path. */
  readonly path: string
  readonly store: Store
  readonly options: Options
  readonly codex: Codex
  readonly changes: Changes
  /** This process's unfinished turns, in all workspaces. */
  readonly turns: ActiveTurns
  /** A turn holds one of these while it runs. */
  readonly slots: Slots
  readonly approvers: Approvers
  readonly hosts: Hosts
  readonly locks: Locks
  /** DSH's sessions. The command line has none. */
  readonly sessions: Sessions | undefined
  readonly env: NodeJS.ProcessEnv
  readonly stateDirectory: string
  /** Aborts when the bridge begins to close. */
  readonly closing: AbortSignal
  /** Makes the bridge wait for `work` before it closes. */
  track<T>(work: Promise<T>): Promise<T>
  emit(event: BridgeEvent): void
  /** All that happens in the workspace, in any process. Returns a function that ends the subscription. */
  subscribe(subscriber: Subscriber): () => void
}

/** These parts of a workspace. */
export type Needs<Part extends keyof Workspace> = Pick<Workspace, Part>

/** The parts that `exclusively` needs. */
export type Locking = 'path' | 'store' | 'locks' | 'closing' | 'track'

export const hasStore = (directory: string): boolean => existsSync(storeRoot(directory))

/** Takes the last place in a conversation's queue, which all processes share. */
export function joinQueue({ path, locks }: Needs<'path' | 'locks'>, conversationId: string): Ticket {
  return locks.enqueue(`${path}\nconversation:${conversationId}`)
}

/** Does `work` while no process does other work of that name in this store. */
export function exclusively<T>(
  workspace: Needs<Locking>,
  name: 'edit' | 'adopt' | 'recover' | `request:${string}`,
  work: () => Promise<T>,
): Promise<T> {
  return withTicket(workspace, workspace.locks.enqueue(`${workspace.path}\n${name}`), work)
}

/** Waits until `ticket` holds its lock, does `work`, and releases the ticket. */
export function withTicket<T>(workspace: Needs<Locking>, ticket: Ticket, work: () => Promise<T>): Promise<T> {
  const result = ticket.wait(workspace.closing).then(work)
  void workspace.track(Promise.allSettled([result]).then(() => releaseAfterIndexing(workspace, ticket)))
  return result
}

/** The next holder may be another process, which must see our writes even where file watchers are slow. */
export async function releaseAfterIndexing({ store }: Needs<'store'>, ticket: Ticket): Promise<void> {
  await store.updateIndex().catch(logged("A store's index could not be updated"))
  ticket.release()
}
