/** The two engines: what each can do, which one a turn gets, and what both do around a turn. */
import { BridgeError } from '../contract/errors.ts'
import type { EngineProblem } from '../contract/responses.ts'
import type { EngineName, Settings } from '../contract/settings.ts'
import type { Locks } from '../system/locks.ts'
import {
  type Capabilities,
  type Driver,
  type Engine,
  type EngineEvent,
  neverRan,
  type TurnFacts,
  type TurnSpec,
  threadLock,
  type WarmSpec,
} from './engine.ts'
import { runExec } from './exec/engine.ts'
import type { Catalog } from './inspect/catalog.ts'
import { PROVIDER_ID } from './launch/launch.ts'
import type { CodexProgram } from './launch/program.ts'
import { findAllowRules } from './launch/rules.ts'
import { runLive } from './live/engine.ts'
import { LiveThreads } from './live/threads.ts'
import { forkThread } from './threads/forks.ts'

const CAPABILITIES: Readonly<Record<EngineName, Capabilities>> = {
  exec: { streams: false, steers: false, ignoresUserConfig: true, ignoresAllowRules: true },
  live: { streams: true, steers: true, ignoresUserConfig: false, ignoresAllowRules: false },
}

export interface EngineNeeds extends Pick<Settings, 'isolate' | 'sandbox'> {
  readonly cwd: string
  readonly attended: boolean
  readonly isReview: boolean
}

export interface EngineChoice {
  readonly engine: Engine
  /** Why it is not the engine that was wanted. */
  readonly problem?: EngineProblem
  /** What to answer a caller who insists on the wanted engine. */
  readonly refusal?: BridgeError
}

export class Engines {
  readonly #program: CodexProgram
  readonly #catalog: Catalog
  readonly #locks: Locks
  readonly #liveThreads: LiveThreads
  readonly #drivers: Readonly<Record<EngineName, Driver>>

  constructor(program: CodexProgram, catalog: Catalog, locks: Locks, liveIdleMs: number) {
    this.#program = program
    this.#catalog = catalog
    this.#locks = locks
    this.#liveThreads = new LiveThreads(program, locks, liveIdleMs)
    this.#drivers = {
      exec: (spec, signal) => this.#runExec(spec, signal),
      live: (spec, signal) => runLive(this.#liveThreads, spec, signal),
    }
  }

  get(name: EngineName): Engine {
    return { name, capabilities: CAPABILITIES[name], run: (spec, signal) => this.#run(name, spec, signal) }
  }

  /** The wanted engine, or `exec` when the wanted one cannot run this turn. */
  choose(wanted: EngineName, { cwd, isolate, sandbox, attended, isReview }: EngineNeeds): EngineChoice {
    const { ignoresUserConfig, ignoresAllowRules } = CAPABILITIES[wanted]
    const engine = this.get('exec')
    if (isReview) return { engine }
    if (isolate === 'full' && !ignoresUserConfig) {
      const message = 'The live engine cannot run with full isolation, because app-server always loads config.toml.'
      const refusal = new BridgeError(
        'live_needs_config',
        `${message} Choose the engine "exec" or the isolation "mcp".`,
      )
      return { engine, problem: { reason: 'full_isolation', message }, refusal }
    }
    const rules = sandbox === 'read-only' && !attended && !ignoresAllowRules && findAllowRules(this.#program.home, cwd)
    if (!rules) return { engine: this.get(wanted) }
    const message = `The exec engine was used, because the live one would let the commands that ${rules} allows leave the read-only sandbox.`
    return { engine, problem: { reason: 'allow_rules', message } }
  }

  /** Prepares the live engine for a coming message. It spends no quota and records nothing. Never rejects. */
  warm(spec: WarmSpec): Promise<void> {
    return this.#liveThreads.warm(spec)
  }

  /** Does `work` while no bridge process has the thread loaded or runs a turn on it. */
  async holdingThread<T>(threadId: string, work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    await this.#liveThreads.release(threadId)
    return this.#locks.holding(threadLock(threadId), work, signal)
  }

  close(): Promise<void> {
    return this.#liveThreads.close()
  }

  async *#run(name: EngineName, spec: TurnSpec, signal: AbortSignal): AsyncGenerator<EngineEvent, void> {
    // With no effort asked for, only the catalog can tell which one applied. It loads while Codex works.
    if (spec.settings.reasoning === null) void this.#catalog.find(null)
    const end = yield* catchFailure(
      this.#driveOnCurrentProvider(this.#drivers[spec.compact ? 'live' : name], spec, signal),
    )
    const facts = await this.#withDefaultEffort(end.facts)
    const { sandbox } = spec.settings
    if (facts.actualSandbox && facts.actualSandbox !== sandbox) {
      const text = `Codex applied the sandbox ${facts.actualSandbox} in the place of ${sandbox}. Check its policy and its sandbox set-up.`
      yield { type: 'warning', text }
    }
    yield { type: 'ended', end: { ...end, facts } }
  }

  /** Codex resumes a thread only on the provider that it began on, but it forks a thread onto any provider. */
  async *#driveOnCurrentProvider(drive: Driver, spec: TurnSpec, signal: AbortSignal): ReturnType<Driver> {
    const end = yield* catchFailure(drive(spec, signal))
    // Between two providers of the user's own, only the user may decide that the history goes to the other one.
    const isOurProvider = this.#program.options.provider !== undefined || end.error?.message.includes(PROVIDER_ID)
    if (end.error?.code !== 'provider_changed' || !isOurProvider || spec.threadId === null) return end

    const text = 'The thread began on another model provider, so the conversation moved to a fork of it on this one.'
    yield { type: 'warning', text }
    const threadId = await forkThread(this.#program, { ...spec, ...spec.settings, threadId: spec.threadId })
    yield { type: 'moved', threadId }
    return yield* drive({ ...spec, threadId }, signal)
  }

  async *#runExec(spec: TurnSpec, signal: AbortSignal): ReturnType<Driver> {
    if (spec.threadId === null) return yield* runExec(this.#program, spec, signal)
    await this.#liveThreads.release(spec.threadId)
    const lock = await this.#locks.acquire(threadLock(spec.threadId), signal)
    try {
      return yield* runExec(this.#program, spec, signal)
    } finally {
      lock.release()
    }
  }

  /** With no effort asked for, the rollout names none, and the model's default applied. */
  async #withDefaultEffort(facts: TurnFacts): Promise<TurnFacts> {
    if (!facts.actualModel || facts.actualEffort) return facts
    return { ...facts, actualEffort: (await this.#catalog.find(facts.actualModel))?.defaultReasoning ?? null }
  }
}

/** Makes a driver's exception the end of its turn. */
async function* catchFailure(events: ReturnType<Driver>): ReturnType<Driver> {
  try {
    return yield* events
  } catch (cause) {
    return neverRan(cause)
  }
}
