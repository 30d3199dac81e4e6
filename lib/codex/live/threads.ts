/**
 * Threads that are loaded in app-server. Each has a process of its own, since only an exit gives a thread back to
 * `codex resume` and the App. A few stay warm for follow-ups.
 */
import { BridgeError } from '../../contract/errors.ts'
import type { Locks, Ticket } from '../../system/locks.ts'
import { type EffectiveConfig, readEffectiveConfig } from '../app-server/effective-config.ts'
import { type AppServer, startAppServer } from '../app-server/start.ts'
import { type EngineEvent, type TurnSpec, threadLock } from '../engine.ts'
import type { CodexProgram } from '../launch/program.ts'

const MAX_WARM = 4
const IDLE_POLL_MS = 50

/** Outside its plan mode, Codex asks questions only when this is on. */
const ASK_QUESTIONS = { 'features.default_mode_request_user_input': true, suppress_unstable_features_warning: true }

export interface LiveThread {
  readonly threadId: string
  readonly rollout: string | undefined
  readonly server: AppServer
  readonly config: EffectiveConfig
  readonly lock: Ticket
  /** What the process was started for. A turn with another key needs a new process. */
  readonly setupKey: string
}

export class LiveThreads {
  readonly #program: CodexProgram
  readonly #locks: Locks
  readonly #idleMs: number
  /** Longest idle first. */
  readonly #warm = new Map<string, { readonly thread: LiveThread; readonly timer: NodeJS.Timeout }>()
  readonly #releasing = new Set<Promise<void>>()

  constructor(program: CodexProgram, locks: Locks, idleMs: number) {
    this.#program = program
    this.#locks = locks
    this.#idleMs = idleMs
  }

  /** Gives a warm thread, or loads one. The caller then calls `keep` or `discard`. */
  async *take(spec: TurnSpec, signal: AbortSignal): AsyncGenerator<EngineEvent, LiveThread> {
    const warm = this.#takeWarm(spec.threadId)
    if (warm?.setupKey === this.#buildSetupKey(spec) && warm.server.process.running) {
      yield { type: 'started' }
      return warm
    }
    if (warm) await this.discard(warm)
    const lock = spec.threadId ? await this.#locks.acquire(threadLock(spec.threadId), signal) : undefined
    try {
      signal.throwIfAborted()
      yield { type: 'started' }
      return await this.#load(spec, lock, signal)
    } catch (error) {
      lock?.release()
      throw error
    }
  }

  /** Keeps a thread warm until it has been idle too long, or another bridge process wants it. */
  keep(thread: LiveThread): void {
    const deadline = Date.now() + this.#idleMs
    const timer = setInterval(() => {
      if (Date.now() >= deadline || !thread.server.process.running || thread.lock.hasWaiters())
        void this.release(thread.threadId)
    }, IDLE_POLL_MS)
    this.#warm.set(thread.threadId, { thread, timer })
    for (const threadId of [...this.#warm.keys()].slice(0, -MAX_WARM)) void this.release(threadId)
  }

  discard({ server, lock }: LiveThread): Promise<void> {
    const releasing = server.process.close().finally(() => {
      lock.release()
      this.#releasing.delete(releasing)
    })
    this.#releasing.add(releasing)
    return releasing
  }

  async release(threadId: string): Promise<void> {
    const warm = this.#takeWarm(threadId)
    if (warm) await this.discard(warm)
  }

  async close(): Promise<void> {
    await Promise.all([...[...this.#warm.keys()].map((threadId) => this.release(threadId)), ...this.#releasing])
  }

  #buildSetupKey({ cwd, settings, attended }: TurnSpec): string {
    return JSON.stringify([cwd, settings.isolate, attended, this.#program.setupStamp()])
  }

  #takeWarm(threadId: string | null): LiveThread | undefined {
    const warm = this.#warm.get(threadId ?? '')
    clearInterval(warm?.timer)
    this.#warm.delete(threadId ?? '')
    return warm?.thread
  }

  async #load(spec: TurnSpec, held: Ticket | undefined, signal: AbortSignal): Promise<LiveThread> {
    const { cwd, settings } = spec
    const setupKey = this.#buildSetupKey(spec)
    const launch = await this.#program.isolatedLaunch(cwd, settings.isolate)
    const invocation = { cwd, launch, overrides: spec.attended ? ASK_QUESTIONS : {} }
    const server = await startAppServer(this.#program, invocation, signal).catch((cause: unknown) => {
      if (!(cause instanceof BridgeError) || cause.code !== 'codex_failed') throw cause
      const message = `The live engine did not start. Send with the engine "exec" instead. ${cause.message}`
      throw new BridgeError('live_unavailable', message, { cause })
    })
    const { client } = server
    const load = async (): Promise<LiveThread> => {
      const config = await readEffectiveConfig(client, cwd)
      const params = { cwd, model: settings.model, modelProvider: config.modelProvider, sandbox: 'read-only' } as const
      const { thread } = spec.threadId
        ? await client.request('thread/resume', { ...params, threadId: spec.threadId, excludeTurns: true })
        : await client.request('thread/start', params)
      const lock = held ?? (await this.#locks.acquire(threadLock(thread.id), signal))
      return { threadId: thread.id, rollout: thread.path ?? undefined, server, config, lock, setupKey }
    }
    return server.process.stopOnFailure(load, signal)
  }
}
