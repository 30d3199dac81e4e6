/** The live engine: a turn on `codex app-server`, which streams, can be steered, and asks for approval. */
import { existsSync } from 'node:fs'
import type { Driver, TurnSpec } from '../engine.ts'
import { describeLeftovers, findCommands } from '../launch/marks.ts'
import { readCompletedTurn, readTurnFacts } from '../threads/rollout.ts'
import type { LiveThreads } from './threads.ts'
import { LiveTurn } from './turn.ts'

export async function* runLive(threads: LiveThreads, spec: TurnSpec, signal: AbortSignal): ReturnType<Driver> {
  const thread = yield* threads.take(spec, signal)
  const { process: codex } = thread.server
  const startedAt = Date.now()
  const turn = new LiveTurn(thread, spec)
  let keepWarm = false
  try {
    const ending = turn.run(signal)
    yield* turn.events
    const outcome = await ending
    const facts = await (outcome.error ? readTurnFacts : readCompletedTurn)(thread.rollout, startedAt)
    if (outcome.error) await codex.stop()

    // As under `exec`, a command ends with its turn unless it has detached itself. Only Codex's exit ends it.
    const { usedTools, openCommands } = turn.listener
    const hasCommands = openCommands.size > 0 || (usedTools && (await findCommands(codex.mark)).length > 0)
    keepWarm = codex.running && !hasCommands
    if (hasCommands && !outcome.error) {
      await codex.close()
      const leftovers = await describeLeftovers(codex.mark)
      if (leftovers) yield { type: 'warning', text: leftovers }
    }

    const isUnsaved = outcome.error && spec.threadId === null && !existsSync(thread.rollout ?? '')
    const codexTurnId = turn.codexTurnId ?? null
    return {
      ...outcome,
      facts: { ...facts, codexTurnId, ...(isUnsaved && { threadId: null }) },
      unreadSteers: turn.unreadSteers(),
    }
  } finally {
    if (keepWarm) threads.keep(thread)
    else await threads.discard(thread)
  }
}
