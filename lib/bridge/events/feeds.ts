/** The event feeds of all workspaces. A workspace has one only while it has subscribers. */
import type { BridgeEvent } from '../../contract/responses.ts'
import type { Subscriber, Workspace } from '../workspace.ts'
import { StoreFollower } from './store-follower.ts'

interface Feed {
  readonly subscribers: Set<Subscriber>
  readonly follower: StoreFollower
}

export class Feeds {
  readonly #feeds = new Map<string, Feed>()

  /** Returns a function that ends the subscription. */
  subscribe(workspace: Workspace, subscriber: Subscriber): () => void {
    const feed = this.#feeds.get(workspace.path) ?? { subscribers: new Set(), follower: new StoreFollower(workspace) }
    this.#feeds.set(workspace.path, feed)
    feed.subscribers.add(subscriber)
    return () => {
      if (!feed.subscribers.delete(subscriber) || feed.subscribers.size > 0) return
      feed.follower.close()
      this.#feeds.delete(workspace.path)
    }
  }

  emit(path: string, event: BridgeEvent): void {
    const feed = this.#feeds.get(path)
    if (!feed) return
    const json = JSON.stringify(event)
    for (const subscriber of feed.subscribers) subscriber(json)
  }

  close(): void {
    for (const { subscribers, follower } of this.#feeds.values()) {
      subscribers.clear()
      follower.close()
    }
    this.#feeds.clear()
  }
}
