/**
 * Threads that are loaded in app-server. Each has a process of its own, since only an exit gives a thread back to
 * `codex resume` and the App. A few stay warm for follow-ups.
 */
import { z } from 'zod'
import { BridgeError } from '../../contract/errors.ts'
import { ThreadId } from '../../contract/settings.ts'
import type { Lock, Locks } from '../../system/locks.ts'
import { AppServer } from '../app-server/client.ts'
import { type EffectiveConfig, readEffectiveConfig } from '../app-server/effective-config.ts'
import { type TurnPort, type TurnSpec, threadLock } from '../engine.ts'
import type { Codex } from '../launch/program.ts'

const MAX_WARM = 4
const IDLE_POLL_MS = 50

/** Outside its plan mode, Codex asks questions only when this is on. */
const ASK_QUESTIONS = { 'features.default_mode_request_user_input': true, suppress_unstable_features_warning: true }

const Loaded = z.object({ thread: z.object({ id: ThreadId, path: z.string().nullish() }) })

export interface LiveThread {
  readonly threadId: string
  readonly rollout: string | undefined
  readonly server: AppServer
  readonly config: EffectiveConfig
  readonly lock: Lock
  /** What the process was started for. It serves no turn that differs in this. */
  readonly purpose: string
}

export class LiveThreads {
  readonly #codex: Codex
  readonly #locks: Locks
  readonly #idleMs: number
  /** Longest idle first. */
  readonly #warm = new Map<string, { readonly thread: LiveThread; readonly timer: NodeJS.Timeout }>()
  readonly #releasing = new Set<Promise<void>>()

  constructor(codex: Codex, locks: Locks, idleMs: number) {
    this.#codex = codex
    this.#locks = locks
    this.#idleMs = idleMs
  }

  /** Begins the turn on a warm thread, or loads one. The caller then calls `keep` or `discard`. */
  async take(spec: TurnSpec, port: TurnPort): Promise<LiveThread> {
    const warm = this.#leave(spec.threadId)
    if (warm?.purpose === this.#purposeOf(spec) && warm.server.running) return warm
    if (warm) await this.discard(warm)
    const lock = spec.threadId ? await this.#locks.acquire(threadLock(spec.threadId), port.signal) : undefined
    try {
      port.begin()
      return await this.#load(spec, lock, port.signal)
    } catch (error) {
      lock?.release()
      throw error
    }
  }

  /** Keeps a thread warm until it has been idle too long, or another bridge process wants it. */
  keep(thread: LiveThread): void {
    const deadline = Date.now() + this.#idleMs
    const timer = setInterval(() => {
      if (Date.now() >= deadline || !thread.server.running || thread.lock.wanted()) void this.release(thread.threadId)
    }, IDLE_POLL_MS)
    this.#warm.set(thread.threadId, { thread, timer })
    for (const threadId of [...this.#warm.keys()].slice(0, -MAX_WARM)) void this.release(threadId)
  }

  discard({ server, lock }: LiveThread): Promise<void> {
    const releasing = server.close().finally(() => {
      lock.release()
      this.#releasing.delete(releasing)
    })
    this.#releasing.add(releasing)
    return releasing
  }

  async release(threadId: string): Promise<void> {
    const warm = this.#leave(threadId)
    if (warm) await this.discard(warm)
  }

  async close(): Promise<void> {
    await Promise.all([...[...this.#warm.keys()].map((threadId) => this.release(threadId)), ...this.#releasing])
  }

  #purposeOf({ workspace, settings, attended }: TurnSpec): string {
    return JSON.stringify([workspace, settings.isolate, attended, this.#codex.setupStamp()])
  }

  #leave(threadId: string | null): LiveThread | undefined {
    const warm = this.#warm.get(threadId ?? '')
    clearInterval(warm?.timer)
    this.#warm.delete(threadId ?? '')
    return warm?.thread
  }

  async #load(spec: TurnSpec, held: Lock | undefined, signal: AbortSignal): Promise<LiveThread> {
    const { workspace: cwd, settings } = spec
    const purpose = this.#purposeOf(spec)
    const launch = await this.#codex.isolatedLaunch(cwd, settings.isolate)
    const invocation = { cwd, launch, overrides: spec.attended ? ASK_QUESTIONS : {} }
    const server = await AppServer.start(this.#codex, invocation, signal).catch((cause: unknown) => {
      if (!(cause instanceof BridgeError) || cause.code !== 'codex_failed') throw cause
      const message = `The live engine did not start. Send with the engine "exec" instead. ${cause.message}`
      throw new BridgeError('live_unavailable', message, { cause })
    })
    const stop = (): void => void server.stop()
    signal.addEventListener('abort', stop)
    try {
      signal.throwIfAborted()
      const config = await readEffectiveConfig(server, cwd)
      // Loading with a wider sandbox makes Codex save the project as trusted in the user's config.toml.
      const params = { cwd, model: settings.model, modelProvider: config.modelProvider, sandbox: 'read-only' }
      const { thread } = spec.threadId
        ? await server.request(Loaded, 'thread/resume', { ...params, threadId: spec.threadId, excludeTurns: true })
        : await server.request(Loaded, 'thread/start', params)
      const lock = held ?? (await this.#locks.acquire(threadLock(thread.id), signal))
      return { threadId: thread.id, rollout: thread.path ?? undefined, server, config, lock, purpose }
    } catch (error) {
      await server.stop()
      throw error
    } finally {
      signal.removeEventListener('abort', stop)
    }
  }
}
