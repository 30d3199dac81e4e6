/** Follows the work of DSH's agents: for the review gate, and so that a turn of Codex knows who else was writing. */
import type { Context } from '@deepseek-ai/cordis'
import type { Bridge } from '../../bridge/bridge.ts'
import { Gate } from '../../bridge/review/gate.ts'
import type { Workspace } from '../../bridge/workspace.ts'
import { logOnce } from '../../system/log.ts'
import type { Agent, Session, ToolCall } from '../services.ts'
import { agentWorkspace } from '../workspaces.ts'
import type { SessionEvent } from './log.ts'
import { tellAgent } from './sessions.ts'

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Wraps each tool call that was allowed to run. */
    'tools/execute'(call: ToolCall & { readonly name: string }, next: () => Promise<unknown>): Promise<unknown>
    /** DSH awaits it. Steering the agent here runs another step, after which it comes again. */
    'agent/turn-stopping'(event: { readonly agent: Agent; readonly signal: AbortSignal }): Promise<void>
    'session/event'(session: Session, event: SessionEvent): void
  }
}

/** DSH's own tools that write files. */
const WRITING_TOOL = /^(write|edit|str_replace_editor|bash|pwsh)$/
/** Those that never do. Any other tool might, such as a subagent or a plugin's. */
const READING_TOOL = /^(read|read_image|glob|grep|web_search|web_fetch|skill|todo_write|ask_user_question)$/

export function watchAgents(ctx: Context, bridge: Bridge): void {
  const gates = new Map<string, Gate>()

  /** A directory that has gone must not fail the agent's own tools. */
  const findWorkspace = (agent: Agent): Workspace | undefined => {
    try {
      return agentWorkspace(ctx, bridge, agent)
    } catch (error) {
      logOnce("An agent's directory could not be watched", error)
      return undefined
    }
  }

  ctx.on('tools/execute', async ({ name, agent }, next) => {
    const workspace = agent && !READING_TOOL.test(name) && findWorkspace(agent)
    if (!agent || !workspace) return next()
    const { id, header } = agent.session
    // What a subagent changes is reviewed with the turn of the agent that called it.
    if (header.origin !== 'subagent' && !gates.has(id)) gates.set(id, new Gate(workspace, id))
    await gates.get(id)?.beforeWrite()
    if (!WRITING_TOOL.test(name)) return next()
    workspace.changes.noteAgent(workspace.path)
    return next().finally(() => workspace.changes.noteAgent(workspace.path))
  })

  ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
    const message = await gates.get(agent.session.id)?.check(signal)
    if (message && !signal.aborted) tellAgent(agent, message)
  })

  ctx.on('session/event', ({ id }, { type }) => {
    if (type !== 'turn/end') return
    gates.get(id)?.close()
    gates.delete(id)
  })
}
