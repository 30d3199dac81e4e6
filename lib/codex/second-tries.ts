/** Failures that the bridge can mend by itself. Each comes before the model has worked, so a second try repeats nothing. */
import { messageOf } from '../contract/errors.ts'
import { findExecProblem, listNeeds } from './choose.ts'
import { type Driver, neverRan } from './engine.ts'
import { PROVIDER_ID } from './launch/launch.ts'
import type { CodexProgram } from './launch/program.ts'
import { forkThread } from './threads/forks.ts'

const SUMMARY_REFUSED = /reasoning[. ]summar|unknown field\W+summary/i

/** Makes a driver's exception the end of its turn. */
export async function* catchFailure(events: ReturnType<Driver>): ReturnType<Driver> {
  try {
    return yield* events
  } catch (cause) {
    return neverRan(cause)
  }
}

/** Codex resumes a thread only on the provider that it began on, but it forks a thread onto any provider. */
export function withProviderFork(program: CodexProgram, drive: Driver): Driver {
  return async function* (spec, signal) {
    const end = yield* catchFailure(drive(spec, signal))
    // Between two providers of the user's own, only the user may decide that the history goes to the other one.
    const isOurProvider = program.options.provider !== undefined || end.error?.message.includes(PROVIDER_ID)
    if (end.error?.code !== 'provider_changed' || !isOurProvider || spec.threadId === null) return end

    const text = 'The thread began on another model provider, so the conversation moved to a fork of it on this one.'
    yield { type: 'warning', text }
    const threadId = await forkThread(program, { ...spec, ...spec.settings, threadId: spec.threadId })
    yield { type: 'moved', threadId }
    return yield* drive({ ...spec, threadId }, signal)
  }
}

/** The bridge asks for summaries of the reasoning. Some providers, and some API accounts, refuse such a request. */
export function withoutRefusedSummary(program: CodexProgram, drive: Driver): Driver {
  return async function* (spec, signal) {
    const wasOurIdea = program.providerTakesSummaries
    const end = yield* catchFailure(drive(spec, signal))
    const isRefused = !signal.aborted && SUMMARY_REFUSED.test(end.error?.message ?? '')
    if (!isRefused || !wasOurIdea || program.config().values.model_reasoning_summary !== undefined) return end

    program.providerTakesSummaries = false
    const text = `The provider gives no summaries of the reasoning, so the message was sent again without asking for one. Set model_reasoning_summary = "none" in config.toml to skip the first try.`
    yield { type: 'warning', text }
    return yield* drive(spec, signal)
  }
}

export function withExecFallback(home: string, live: Driver, exec: Driver): Driver {
  return async function* (spec, signal) {
    const end = yield* catchFailure(live(spec, signal))
    const mayFallBack = spec.engineFallback && !spec.compact && !signal.aborted
    if (end.error?.code !== 'live_unavailable' || !mayFallBack) return end
    if (await findExecProblem(home, listNeeds(spec))) return end

    yield { type: 'engine', name: 'exec' }
    const text = `The live engine did not start, so the exec engine was used. ${messageOf(end.error.cause)}`
    yield { type: 'warning', text }
    return yield* exec(spec, signal)
  }
}
