/** Puts Codex's requests for approval on DSH's own card, for one call of the agent. */
import type { Context } from '@deepseek-ai/cordis'
import type { Caller } from '../bridge/turn/caller.ts'
import type { Ask } from '../contract/items.ts'
import { logOnce } from '../system/log.ts'
import { type Agent, service } from './services.ts'

type Grant = Exclude<Ask, { kind: 'question' | 'unknown' }>
type Decision = Awaited<ReturnType<NonNullable<Caller['askForApproval']>>>

export interface AgentCall {
  readonly agent: Agent | undefined
  readonly toolName: string
  readonly inBackground: boolean
}

export class CallApprovals {
  /** For the agent: what was denied, and why. */
  readonly denials: string[] = []
  readonly #ctx: Context
  readonly #call: AgentCall

  constructor(ctx: Context, call: AgentCall) {
    this.#ctx = ctx
    this.#call = call
  }

  readonly ask = async (ask: Ask, signal: AbortSignal): Promise<Decision> => {
    // The card has only yes and no. A question comes back to the agent in the result.
    if (ask.kind === 'question' || ask.kind === 'unknown') return 'unattended'
    const wish = describeGrant(ask)
    const [decision, why] = await this.#request(showHidden(`Codex asks to ${wish}${describeReason(ask)}`), signal)
    if (why) this.denials.push(`Denied, because ${why}: Codex asked to ${wish}`)
    return decision
  }

  async #request(reason: string, signal: AbortSignal): Promise<[Decision, why?: string]> {
    const { agent, toolName, inBackground } = this.#call
    const approval = service(this.#ctx, 'approval')
    // DSH asks only inside the agent's turn, which a job can outlive.
    if (inBackground) return ['unattended', 'a background job cannot ask the user']
    if (approval === undefined || agent === undefined) return ['unattended', 'this DSH profile cannot ask the user']
    if (approval.effectivePolicy?.(agent.session) === 'never') {
      return ['unattended', "this session's approval policy is never to ask"]
    }
    try {
      // With a call's id, the card would show that call's `command` argument, which is the agent's to make up.
      switch (await approval.request({ agent, toolName, reason, signal })) {
        case 'allowed-once':
          return ['allowed']
        case 'rejected':
          return ['denied', 'the user rejected it']
        case 'cancelled':
          return ['denied', 'the request ended with no answer']
        default:
          return ['unattended', 'DSH has no one to ask here']
      }
    } catch (error) {
      logOnce('DSH could not ask for an approval', error)
      return ['unattended', "DSH can ask only during the agent's turn"]
    }
  }
}

/** All that a yes would allow. The card shows plain text on one line, so JSON's quotes show where each part ends. */
function describeGrant(ask: Grant): string {
  const quote = (text: string): string => JSON.stringify(text)
  switch (ask.kind) {
    case 'command': {
      const extras = [ask.network && `reach ${quote(ask.network)}`, ...(ask.permissions ?? []).map(quote)].filter(
        Boolean,
      )
      const action = ask.isInput ? 'type into a running program' : 'run, perhaps outside its sandbox,'
      const place = ask.cwd ? ` in ${quote(ask.cwd)}` : ''
      return `${action} ${quote(ask.command)}${place}${extras.length > 0 ? `, with leave to ${extras.join(', ')}` : ''}.`
    }
    case 'fileChange': {
      const files = ask.changes.map(
        ({ kind, path, movedTo }) => `${kind} ${quote(path)}${movedTo ? ` to ${quote(movedTo)}` : ''}`,
      )
      return `change files: ${files.join(', ')}${ask.grantRoot ? `, and keep writing in ${quote(ask.grantRoot)}` : ''}.`
    }
    case 'permissions':
      return `widen its sandbox for ${ask.isOnce ? 'one request' : 'this turn'}: ${ask.permissions.map(quote).join(', ')}.`
    case 'tool':
      return `call the tool ${quote(ask.tool)} of the MCP server ${quote(ask.server)} with ${ask.arguments}.`
  }
}

const describeReason = (ask: Grant): string =>
  'reason' in ask && ask.reason ? ` Its reason: ${JSON.stringify(ask.reason)}` : ''

/** A character that hides or reorders text would make the card read as something else than what runs. */
const showHidden = (text: string): string =>
  text.replaceAll(/\p{Cf}/gu, (hidden) => `<U+${hidden.codePointAt(0)?.toString(16).toUpperCase()}>`)
