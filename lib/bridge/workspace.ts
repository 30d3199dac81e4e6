/** One directory that Codex works in, with its store and its events. Every operation of the bridge takes one. */
import { existsSync } from 'node:fs'
import { BridgeError } from '../contract/errors.ts'
import type { Conversation } from '../contract/responses.ts'
import { Store, storeRoot } from '../store/store.ts'
import type { Bridge } from './bridge.ts'
import { Feed } from './events/feed.ts'
import type { Run } from './turn/run.ts'

export const hasStore = (directory: string): boolean => existsSync(storeRoot(directory))

export class Workspace {
  readonly bridge: Bridge
  readonly path: string
  readonly store: Store
  readonly feed: Feed

  constructor(bridge: Bridge, path: string) {
    this.bridge = bridge
    this.path = path
    this.store = new Store(path, bridge.readers)
    this.feed = new Feed(this)
  }

  /** A conversation by its id, or by any thread that it has been on. */
  async conversation(id: string): Promise<Conversation> {
    const conversation = await this.store.findConversation(id)
    if (conversation) return conversation
    const message = `${this.store.layout.root} has no conversation ${id}. Check the id and the workspace.`
    throw new BridgeError('not_found', message)
  }

  /** This process's unfinished turns in the conversation, in order. */
  runs(conversationId: string): Run[] {
    return [...this.bridge.runs.values()].filter(
      (run) => run.workspace === this && run.conversationId === conversationId,
    )
  }

  /** Does `work` after the conversation's earlier turns, whichever process sent them. */
  inOrder<T>(conversationId: string, work: () => Promise<T>, signal: AbortSignal = this.bridge.signal): Promise<T> {
    return this.exclusively(`conversation:${conversationId}`, work, signal)
  }

  /** Does `work` while no process does other work of that name in this store. */
  exclusively<T>(name: string, work: () => Promise<T>, signal: AbortSignal = this.bridge.signal): Promise<T> {
    const { lanes, locks } = this.bridge
    const key = `${this.path}\n${name}`
    const indexed = async (): Promise<T> => {
      try {
        return await work()
      } finally {
        // Any question indexes our writes, so the next holder sees them even where file watchers lag.
        await this.store.findConversations([]).catch(() => {})
      }
    }
    return this.bridge.track(lanes.run(key, () => locks.holding(key, indexed, signal), signal))
  }
}
