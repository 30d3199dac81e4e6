/** What app-server is sent to load a thread and to start a turn. A resumed thread remembers none of its settings, so every turn passes all of them. */
import type { Sandbox, Settings } from '../../contract/settings.ts'
import type { Json } from '../app-server/calls/call.ts'
import type { LoadParams } from '../app-server/calls/load.ts'
import type { SandboxPolicy, TurnParams, UserInput } from '../app-server/calls/turns.ts'
import type { EffectiveConfig } from '../app-server/effective-config.ts'
import type { TurnSpec } from '../engine.ts'

export const textInput = (text: string): UserInput => ({ type: 'text', text, text_elements: [] })

type LoadSettings = Pick<Settings, 'model' | 'reasoning'> & Partial<Pick<Settings, 'sandbox'>>

/** For `thread/start`, `thread/resume` and `thread/fork`. */
export function buildLoadParams(config: EffectiveConfig, cwd: string, { model, reasoning }: LoadSettings): LoadParams {
  return {
    cwd,
    model,
    modelProvider: config.modelProvider,
    sandbox: 'read-only',
    config: reasoning === null ? {} : { model_reasoning_effort: reasoning },
  }
}

interface LoadedThread {
  readonly threadId: string
  readonly config: EffectiveConfig
}

export function buildTurnParams({ threadId, config }: LoadedThread, spec: TurnSpec): TurnParams {
  const { cwd, prompt, images, settings, attended, outputSchema } = spec
  const policies: Record<Sandbox, SandboxPolicy> = {
    'read-only': { type: 'readOnly', networkAccess: false },
    'workspace-write': config.workspaceWrite,
    'danger-full-access': { type: 'dangerFullAccess' },
  }
  return {
    threadId,
    input: [...images.map((path): UserInput => ({ type: 'localImage', path })), textInput(prompt)],
    cwd,
    model: settings.model,
    effort: settings.reasoning,
    sandboxPolicy: policies[settings.sandbox],
    approvalPolicy: attended ? 'on-request' : 'never',
    // The user's config may hand approvals to a model.
    approvalsReviewer: 'user',
    outputSchema: outputSchema?.schema as Json | undefined,
  }
}
