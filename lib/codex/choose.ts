/** Which engine can run a turn. */
import { z } from 'zod'
import { FAST_TIER } from '../contract/account.ts'
import { BridgeError } from '../contract/errors.ts'
import type { EngineProblem } from '../contract/responses.ts'
import type { EngineName, Settings } from '../contract/settings.ts'
import { tryJson } from '../system/json.ts'
import { logged } from '../system/log.ts'
import type { TurnSpec } from './engine.ts'
import { findAllowRules } from './launch/rules.ts'
import { findRollout } from './threads/rollout.ts'
import { readLinesBackward } from './threads/rollout-lines.ts'

export interface EngineNeeds extends Pick<Settings, 'isolate' | 'sandbox' | 'mode' | 'fast'> {
  readonly cwd: string
  readonly threadId: string | null
  readonly attended: boolean
  readonly isReview: boolean
}

export function listNeeds({ cwd, threadId, settings, attended, review }: TurnSpec): EngineNeeds {
  return { ...settings, cwd, threadId, attended, isReview: review !== undefined }
}

export interface Choice {
  readonly name: EngineName
  /** Why it is not the engine that was wanted, or why it cannot run the turn either. */
  readonly problem?: EngineProblem
  /** What to answer a caller who insists on the wanted engine. */
  readonly refusal?: BridgeError
}

const ThreadSettings = z.object({
  service_tier: z.string().nullish(),
  collaboration_mode: z.object({ mode: z.string() }).nullish(),
})
/** Codex 0.150 writes this line without `thread_id`, and its `exec` does not restore the mode from it. */
const SettingsLine = z.object({ payload: z.object({ thread_id: z.string(), thread_settings: ThreadSettings }) })

/** The wanted engine, or the other one when the wanted one cannot run this turn. */
export async function chooseEngine(home: string, wanted: EngineName, needs: EngineNeeds): Promise<Choice> {
  if (needs.isReview) return { name: 'exec' }
  const onLive = wanted === 'live' ? findLiveProblem(home, needs) : undefined
  if (wanted === 'live' && !onLive) return { name: 'live' }

  const onExec = await findExecProblem(home, needs)
  const blocker = onExec && (onLive ?? findLiveProblem(home, needs))
  if (onExec && !blocker)
    return { name: 'live', problem: { ...onExec, message: `${onExec.message} The live engine was used.` } }
  if (onExec && blocker) {
    const isIsolated = blocker.reason === 'full_isolation'
    const remedy = isIsolated
      ? 'Choose the isolation "mcp".'
      : 'Send it from the panel, or with the sandbox workspace-write.'
    const message = `${onExec.message} ${blocker.message} ${remedy}`
    const refusal = new BridgeError(isIsolated ? 'live_needs_config' : 'not_live', message)
    return { name: 'exec', problem: { ...onExec, message }, refusal }
  }
  if (onLive?.reason === 'full_isolation') {
    const message = `${onLive.message} Choose the engine "exec" or the isolation "mcp".`
    return { name: 'exec', problem: onLive, refusal: new BridgeError('live_needs_config', message) }
  }
  return { name: 'exec', problem: onLive && { ...onLive, message: `${onLive.message} The exec engine was used.` } }
}

function findLiveProblem(home: string, { cwd, isolate, sandbox, attended }: EngineNeeds): EngineProblem | undefined {
  if (isolate === 'full') {
    const message = 'The live engine cannot run with full isolation, because app-server always loads config.toml.'
    return { reason: 'full_isolation', message }
  }
  const rules = sandbox === 'read-only' && !attended && findAllowRules(home, cwd)
  if (!rules) return undefined
  const message = `The live engine would let the commands that ${rules} allows leave the read-only sandbox.`
  return { reason: 'allow_rules', message }
}

/** `codex exec` has no flag for the mode, and a thread that it resumes keeps its tier whatever is passed. */
export async function findExecProblem(
  home: string,
  { threadId, mode, fast }: EngineNeeds,
): Promise<EngineProblem | undefined> {
  if (mode === undefined && !fast) return undefined
  const saved = threadId === null ? {} : await readThreadSettings(home, threadId)
  if (mode !== undefined && mode !== (saved.collaboration_mode?.mode ?? 'default')) {
    return { reason: 'mode', message: `The exec engine cannot switch plan mode ${mode === 'plan' ? 'on' : 'off'}.` }
  }
  if (!fast || threadId === null || saved.service_tier === FAST_TIER) return undefined
  return { reason: 'fast', message: 'The exec engine cannot switch Fast on in a thread that began without it.' }
}

async function readThreadSettings(home: string, threadId: string): Promise<z.infer<typeof ThreadSettings>> {
  const read = async (): Promise<z.infer<typeof ThreadSettings>> => {
    const rollout = await findRollout(home, threadId)
    for await (const line of rollout ? readLinesBackward(rollout, /"type":"thread_settings_applied"/) : []) {
      return tryJson(SettingsLine, line)?.payload.thread_settings ?? {}
    }
    return {}
  }
  return read().catch(logged("A thread's rollout could not be read", {}))
}
