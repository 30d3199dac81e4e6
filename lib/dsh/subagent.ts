/** The provider behind `subagent_codex`: one independent task a call, which always settles and never throws. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Bridge } from '../bridge/bridge.ts'
import { idLine } from '../bridge/partner/wording.ts'
import { send } from '../bridge/turn/send.ts'
import { BridgeError } from '../contract/errors.ts'
import { parseRequest, SendRequest } from '../contract/requests.ts'
import { CallApprovals } from './approvals.ts'
import { awaitResult, formatReport } from './report.ts'
import type { SubagentProvider, SubagentResult, SubagentTask } from './services.ts'
import { agentMode, agentWorkspace } from './workspaces.ts'

export function subagentProvider(ctx: Context, bridge: Bridge): SubagentProvider {
  return {
    name: 'codex',
    capabilities: { outputSchema: false, depthLimit: false, toolFilter: false, persona: false },
    inheritsParentContext: false,
    async start(task) {
      const disposal = new AbortController()
      const result = delegate(ctx, bridge, { ...task, signal: AbortSignal.any([task.signal, disposal.signal]) })
      const dispose = async (): Promise<void> => {
        disposal.abort()
        await result
      }
      return { id: randomUUID(), localAgent: undefined, result, dispose }
    },
  }
}

async function delegate(
  ctx: Context,
  bridge: Bridge,
  { prompt, parent, cwd, signal }: SubagentTask,
): Promise<SubagentResult> {
  try {
    const message = prompt.flatMap(({ text }) => text ?? []).join('\n\n')
    const mode = agentMode(ctx, parent)
    const approvals = new CallApprovals(ctx, { agent: parent, toolName: 'subagent_codex', inBackground: false })
    const caller = { ceiling: mode, sandbox: mode, signal, isWaiting: () => true, askForApproval: approvals.ask }
    const workspace = agentWorkspace(ctx, bridge, parent, cwd)
    const turn = await send(workspace, parseRequest(SendRequest, { message }), caller)
    const result = await awaitResult(workspace, turn, approvals.denials)
    const output = [{ type: 'text' as const, text: formatReport(result) }]
    if (result.state === 'done') return { output, stopReason: 'completed' }
    if (result.state === 'cancelled') return { output, stopReason: 'aborted' }
    // A background run shows only the diagnostic.
    return {
      output,
      stopReason: 'error',
      diagnostic: `${result.reason ?? result.code}; ${idLine(result.conversationId)}`,
    }
  } catch (error) {
    return { output: [], stopReason: signal.aborted ? 'aborted' : 'error', diagnostic: BridgeError.from(error).message }
  }
}
