/** A workspace's events. This process's turns report here directly; those of others are followed through their files. */
import type { BridgeEvent } from '../../contract/responses.ts'
import { isUnfinished, type Turn } from '../../contract/turn.ts'
import type { JournalReader } from '../../store/files/journal.ts'
import type { RecordIds } from '../../store/index/indexer.ts'
import { turnEvent } from '../turn/outcome.ts'
import { recover } from '../turn/recovery.ts'
import type { Workspace } from '../workspace.ts'

const FOLLOW_MS = 100
/** How often to look for a host that died, and for changes that no watcher reported. */
const CHECK_MS = 2000

/** It must not throw. */
export type Subscriber = (event: BridgeEvent) => void

interface Followed {
  readonly turn: Turn
  readonly journal: JournalReader
  seq: number
}

export class Feed {
  readonly #workspace: Workspace
  readonly #subscribers = new Set<Subscriber>()
  readonly #followed = new Map<string, Followed>()
  #stopWatching: (() => void) | undefined
  #reporting: Promise<void> = Promise.resolve()

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  /** All that happens in the workspace. Returns how to unsubscribe. */
  subscribe(subscriber: Subscriber): () => void {
    this.#subscribers.add(subscriber)
    this.#stopWatching ??= this.#watch()
    return () => {
      this.#subscribers.delete(subscriber)
      if (this.#subscribers.size === 0) this.close()
    }
  }

  emit(event: BridgeEvent): void {
    for (const subscriber of this.#subscribers) subscriber(event)
  }

  close(): void {
    this.#subscribers.clear()
    this.#stopWatching?.()
    this.#stopWatching = undefined
    for (const id of this.#followed.keys()) this.#unfollow(id)
  }

  #watch(): () => void {
    const check = (): void =>
      this.#inOrder(async () => {
        for (const turn of await recover(this.#workspace)) this.#follow(turn)
      })
    const stopListening = this.#workspace.store.onChange((changed) => this.#inOrder(() => this.#report(changed)))
    const timers = [setInterval(check, CHECK_MS), setInterval(() => this.#readJournals(), FOLLOW_MS)]
    check()
    return () => {
      stopListening()
      for (const timer of timers) clearInterval(timer)
    }
  }

  /** A store that cannot be read has no events, and tells why to whoever lists it. */
  #inOrder(work: () => Promise<void>): void {
    this.#reporting = this.#reporting.then(work).catch(() => {})
  }

  async #report(changed: RecordIds): Promise<void> {
    const { store, bridge } = this.#workspace
    const others = [...changed.turns].filter((id) => !bridge.runs.has(id))
    for (const turn of others.length > 0 ? await store.readTurns(others) : []) {
      // Our own turns have reported already, unless they were closed by recovery.
      if (turn.meta.host === bridge.hosts.id && turn.state !== 'interrupted') continue
      this.#readJournals()
      this.#unfollow(turn.id)
      this.emit(turnEvent(turn))
      if (isUnfinished(turn.state)) this.#follow(turn)
    }
    const ids = [...changed.conversations]
    const conversations = await store.findConversations(ids)
    for (const [at, conversationId] of ids.entries()) {
      this.emit({ type: 'conversation', conversationId, turnId: null, conversation: conversations[at] ?? null })
    }
  }

  #follow(turn: Turn): void {
    if (turn.state !== 'running' || this.#followed.has(turn.id) || this.#stopWatching === undefined) return
    this.#followed.set(turn.id, { turn, journal: this.#workspace.store.follow(turn.id), seq: 0 })
  }

  #unfollow(turnId: string): void {
    this.#followed.get(turnId)?.journal.close()
    this.#followed.delete(turnId)
  }

  #readJournals(): void {
    for (const followed of this.#followed.values()) {
      const { id: turnId, meta, seq: known } = followed.turn
      try {
        for (const progress of followed.journal.read()) {
          const seq = ++followed.seq
          if (seq > known) this.emit({ ...progress, conversationId: meta.conversationId, turnId, seq })
        }
      } catch {
        this.#unfollow(turnId)
      }
    }
  }
}
