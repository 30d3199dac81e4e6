/** What app-server is sent to load a thread and to start a turn. A resumed thread forgets most settings, so every turn passes all. */
import { BridgeError } from '../../contract/errors.ts'
import type { Sandbox, Settings } from '../../contract/settings.ts'
import type { Json } from '../app-server/calls/call.ts'
import type { LoadParams } from '../app-server/calls/load.ts'
import type { SandboxPolicy, TurnParams, UserInput } from '../app-server/calls/turns.ts'
import type { EffectiveConfig } from '../app-server/effective-config.ts'
import type { TurnSpec } from '../engine.ts'
import { chooseTier, type Overrides } from '../launch/launch.ts'
import { findProfileName, narrowProfile } from '../launch/permissions.ts'

export const textInput = (text: string): UserInput => ({ type: 'text', text, text_elements: [] })

/** Outside its plan mode, Codex asks questions only when this is on. */
export function buildLiveOverrides(attended: boolean): Overrides {
  return attended ? { 'features.default_mode_request_user_input': true, suppress_unstable_features_warning: true } : {}
}

type LoadSettings = Pick<Settings, 'model' | 'reasoning'> & Partial<Pick<Settings, 'sandbox'>>

/** For `thread/start`, `thread/resume` and `thread/fork`. A thread is loaded read-only, and each turn brings its sandbox. */
export function buildLoadParams(
  config: EffectiveConfig,
  cwd: string,
  { model, reasoning, sandbox = 'read-only' }: LoadSettings,
): LoadParams {
  const profile = narrowProfile(config.permissions, sandbox)
  return {
    cwd,
    model,
    modelProvider: config.modelProvider,
    ...(profile && sandbox === 'read-only' ? { permissions: profile.default_permissions } : { sandbox: 'read-only' }),
    config: {
      ...(reasoning !== null && { model_reasoning_effort: reasoning }),
      ...(profile && { permissions: profile.permissions }),
    },
  }
}

/** The sandbox that a thread was loaded for, and the model and effort that Codex then gave it. */
export interface LoadedWith {
  readonly sandbox: Sandbox
  readonly model: string | undefined
  readonly reasoning: string | null
}

interface LoadedThread {
  readonly threadId: string
  readonly config: EffectiveConfig
  readonly loadedWith: LoadedWith
}

export function buildTurnParams(thread: LoadedThread, spec: TurnSpec): TurnParams {
  const { threadId, config } = thread
  const { cwd, prompt, images, settings, attended, outputSchema } = spec
  const { model, reasoning, fast } = settings
  return {
    threadId,
    input: [...images.map((path): UserInput => ({ type: 'localImage', path })), textInput(prompt)],
    cwd,
    model,
    effort: reasoning,
    summary: config.summary,
    serviceTier: fast === undefined ? undefined : chooseTier(fast, config.serviceTier),
    collaborationMode: buildModeParams(thread, settings),
    ...buildSandboxParams(thread, settings.sandbox),
    approvalPolicy: attended ? 'on-request' : 'never',
    // The user's config may hand approvals to a model.
    approvalsReviewer: 'user',
    outputSchema: outputSchema?.schema as Json | undefined,
  }
}

function buildModeParams(
  { config, loadedWith }: LoadedThread,
  settings: TurnSpec['settings'],
): TurnParams['collaborationMode'] {
  const { mode } = settings
  if (mode === undefined) return undefined
  const model = settings.model ?? loadedWith.model
  if (model === undefined) throw new BridgeError('invalid', 'A mode needs a model, and Codex named none. Give "model".')
  const effort = settings.reasoning ?? (mode === 'plan' ? config.planEffort : undefined) ?? loadedWith.reasoning
  return { mode, settings: { model, reasoning_effort: effort, developer_instructions: null } }
}

function buildSandboxParams(
  { config, loadedWith }: LoadedThread,
  sandbox: Sandbox,
): Pick<TurnParams, 'permissions' | 'sandboxPolicy'> {
  const permissions = findProfileName(config.permissions)
  if (permissions === undefined) {
    const policies: Record<Sandbox, SandboxPolicy> = {
      'read-only': { type: 'readOnly', networkAccess: false },
      'workspace-write': config.workspaceWrite,
      'danger-full-access': { type: 'dangerFullAccess' },
    }
    return { sandboxPolicy: policies[sandbox] }
  }
  // The profile was narrowed when the thread was loaded. A turn must never run under another turn's sandbox.
  if (sandbox === loadedWith.sandbox) return { permissions }
  throw new BridgeError('codex_failed', `The thread was loaded for ${loadedWith.sandbox}. Send the message again.`)
}
