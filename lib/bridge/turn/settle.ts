/** Decides a turn's settings: the request, then the conversation's last turn, then the options. */
import { findAllowRules } from '../../codex/launch/rules.ts'
import type { Options } from '../../config.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Choices } from '../../contract/requests.ts'
import type { Conversation } from '../../contract/responses.ts'
import { Sandbox, type Settings } from '../../contract/settings.ts'
import type { Workspace } from '../workspace.ts'

/** Who is sending, beyond what their request says. */
export interface Caller {
  /** The calling DSH session's mode. */
  readonly ceiling?: Sandbox
  /** The mode of a new conversation when neither request nor config names one. */
  readonly sandbox?: Sandbox
  /** Cancels the turn. */
  readonly signal?: AbortSignal
  /** The DSH tool call. */
  readonly callId?: string
}

/** What a conversation last used. */
export type Inherited = Partial<Pick<Conversation, keyof Settings | 'state'>>

export interface Settled {
  readonly settings: Settings
  /** A person is there to approve, and may. */
  readonly attended: boolean
  /** Where an inherited setting could not be kept. */
  readonly warnings: readonly string[]
}

const isWider = (a: Sandbox, b: Sandbox): boolean => Sandbox.options.indexOf(a) > Sandbox.options.indexOf(b)
export const narrowest = (a: Sandbox, b: Sandbox = a): Sandbox => (isWider(a, b) ? b : a)

export async function settle(
  { bridge, path }: Workspace,
  request: Choices & { readonly approvalKey?: string },
  last: Inherited | undefined,
  caller: Caller = {},
): Promise<Settled> {
  const { options, catalog } = bridge
  const warnings: string[] = []
  // An approved command can leave the sandbox, which a read-only ceiling rules out.
  const attended = request.approvalKey !== undefined && narrowest(options.maxSandbox, caller.ceiling) !== 'read-only'
  const sandbox = settleSandbox(options, request, last, caller, warnings)
  const isolate = request.isolate ?? last?.isolate ?? options.isolate
  let engine = request.engine ?? last?.engine ?? options.engine
  if (engine === 'live' && isolate === 'full') {
    const reason = 'The live engine cannot run with full isolation, because app-server always loads config.toml.'
    throw new BridgeError('live_needs_config', `${reason} Choose the engine "exec" or the isolation "mcp".`)
  }
  const rules = engine === 'live' && sandbox === 'read-only' && !attended && findAllowRules(bridge.codex.home, path)
  if (rules) {
    engine = 'exec'
    warnings.push(
      `The exec engine was used, because the live one would let the commands that ${rules} allows leave the read-only sandbox.`,
    )
  }

  let model = request.model ?? last?.model ?? options.model
  let reasoning = request.reasoning ?? last?.reasoning ?? options.reasoning
  if (isolate === 'full') {
    // Codex will not see the user's choice of these.
    const defaults = await catalog.defaults(model)
    model = defaults.model
    reasoning ??= defaults.reasoning
    if (model === null)
      throw new BridgeError('invalid', 'Full isolation needs a model, and Codex named none. Give "model".')
  }
  const unchanged = last?.state === 'done' && model === last.model && reasoning === last.reasoning
  if (reasoning !== null && !unchanged) {
    const known = await catalog.find((await catalog.defaults(model)).model)
    if (known?.reasoningLevels.length && !known.reasoningLevels.includes(reasoning)) {
      const fault = `${known.slug} has no reasoning effort "${reasoning}"`
      if (request.reasoning !== undefined) {
        throw new BridgeError('unsupported_effort', `${fault}. Choose one of ${known.reasoningLevels.join(', ')}.`)
      }
      reasoning = known.defaultReasoning
      warnings.push(`${fault}, so its default, ${reasoning}, was used.`)
    }
  }
  return { settings: { model, reasoning, sandbox, isolate, engine }, attended, warnings }
}

function settleSandbox(
  options: Options,
  request: Choices,
  last: Inherited | undefined,
  caller: Caller,
  warnings: string[],
): Sandbox {
  const ceiling = narrowest(options.maxSandbox, caller.ceiling)
  const limit = ceiling === options.maxSandbox ? 'the "maxSandbox" setting' : "the calling DSH session's mode"
  if (request.sandbox !== undefined) {
    if (!isWider(request.sandbox, ceiling)) return request.sandbox
    const message = `The sandbox ${request.sandbox} is above the ceiling, ${ceiling}. Ask for less, or have the user raise ${limit}.`
    throw new BridgeError('above_ceiling', message)
  }
  const inherited = last?.sandbox ?? options.sandbox ?? caller.sandbox ?? 'read-only'
  // A store can be planted, so no record is reason enough for full access.
  const restorable = last?.sandbox && options.sandbox !== 'danger-full-access' ? 'workspace-write' : inherited
  const sandbox = narrowest(narrowest(inherited, restorable), ceiling)
  if (sandbox !== inherited) {
    const why = isWider(inherited, ceiling)
      ? `the ceiling set by ${limit}`
      : 'since full access must be asked for each time'
    warnings.push(`The sandbox was lowered from ${inherited} to ${sandbox}, ${why}.`)
  }
  return sandbox
}
