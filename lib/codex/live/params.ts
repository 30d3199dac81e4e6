/** What `turn/start` is sent. A resumed thread remembers none of its settings, so every turn passes all of them. */
import type { Sandbox } from '../../contract/settings.ts'
import type { Json } from '../app-server/calls/call.ts'
import type { SandboxPolicy, TurnParams, UserInput } from '../app-server/calls/turns.ts'
import type { TurnSpec } from '../engine.ts'
import type { LiveThread } from './threads.ts'

export const textInput = (text: string): UserInput => ({ type: 'text', text, text_elements: [] })

export function buildTurnParams({ threadId, config }: LiveThread, spec: TurnSpec): TurnParams {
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
