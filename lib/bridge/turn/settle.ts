/** The rules that settle a turn's settings: the request first, then the conversation's last turn, then the options. */
import type { Engine } from '../../codex/index.ts'
import type { Options } from '../../config.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Choices } from '../../contract/requests.ts'
import type { Conversation, EngineProblem } from '../../contract/responses.ts'
import { type Isolation, Sandbox, type Settings } from '../../contract/settings.ts'
import type { ReviewTarget } from '../../contract/turn.ts'
import type { Needs } from '../workspace.ts'
import type { Caller } from './caller.ts'

export interface SettingsRequest extends Choices {
  /** The sender can answer approvals. */
  readonly canApprove?: boolean
  /** An engine that cannot run the turn gives way to one that can, where it would otherwise be refused. */
  readonly engineFallback?: boolean
  /** The same for a sandbox above the ceiling, and for an effort that the model lacks. */
  readonly lenient?: boolean
  readonly review?: ReviewTarget
}

/** What a conversation last used. */
export type Inherited = Partial<Pick<Conversation, keyof Settings | 'state' | 'threadId'>>

export interface Settled {
  readonly settings: Settings
  readonly engine: Engine
  /** Why it is not the engine that was asked for or inherited. */
  readonly engineProblem: EngineProblem | undefined
  /** A person is there to approve, and may. */
  readonly attended: boolean
  /** One for each setting that could not be kept. */
  readonly warnings: readonly string[]
}

const isWider = (a: Sandbox, b: Sandbox): boolean => Sandbox.options.indexOf(a) > Sandbox.options.indexOf(b)
export const narrowest = (a: Sandbox, b: Sandbox = a): Sandbox => (isWider(a, b) ? b : a)

export async function settle(
  workspace: Needs<'path' | 'options' | 'codex'>,
  request: SettingsRequest,
  last: Inherited = {},
  caller: Caller = {},
): Promise<Settled> {
  const { path, options, codex } = workspace
  const warnings: string[] = []
  // An approved command can leave the sandbox, which a read-only ceiling rules out.
  const attended = request.canApprove === true && narrowest(options.maxSandbox, caller.ceiling) !== 'read-only'
  const sandbox = settleSandbox(options, request, last, caller, warnings)
  const isolate = request.isolate ?? last.isolate ?? options.isolate
  const mode = request.mode ?? last.mode
  const fast = request.fast ?? last.fast

  const needs = {
    cwd: path,
    threadId: last.threadId ?? null,
    isolate,
    sandbox,
    mode,
    fast,
    // DSH may turn out to have no one to ask, so an agent's call is kept from the allow rules all the same.
    attended: attended && caller.askForApproval === undefined,
    isReview: request.review !== undefined,
  }
  const { engine, problem, refusal } = await codex.engines.choose(
    request.engine ?? last.engine ?? options.engine,
    needs,
  )
  if (refusal && !request.engineFallback) throw refusal
  if (problem) warnings.push(problem.message)

  const { model, reasoning } = await settleModel(workspace, request, last, isolate, warnings)
  const settings = {
    model,
    reasoning,
    sandbox,
    isolate,
    engine: engine.name,
    ...(mode && { mode }),
    ...(fast !== undefined && { fast }),
  }
  return { settings, engine, engineProblem: problem, attended, warnings }
}

async function settleModel(
  { options, codex: { catalog } }: Needs<'options' | 'codex'>,
  request: SettingsRequest,
  last: Inherited,
  isolate: Isolation,
  warnings: string[],
): Promise<Pick<Settings, 'model' | 'reasoning'>> {
  let model = request.model ?? last.model ?? options.model
  let reasoning = request.reasoning ?? last.reasoning ?? options.reasoning
  if (isolate === 'full') {
    // Codex will not see the user's choice of these.
    const defaults = await catalog.defaults(model)
    model = defaults.model
    reasoning ??= defaults.reasoning
    if (model === null && !request.lenient) {
      throw new BridgeError('invalid', 'Full isolation needs a model, and Codex named none. Give "model".')
    }
  }
  const workedBefore = last.state === 'done' && model === last.model && reasoning === last.reasoning
  if (reasoning === null || workedBefore) return { model, reasoning }
  const known = await catalog.find((await catalog.defaults(model)).model)
  if (!known?.reasoningLevels.length || known.reasoningLevels.includes(reasoning)) return { model, reasoning }

  const fault = `${known.slug} has no reasoning effort "${reasoning}"`
  if (request.reasoning !== undefined && !request.lenient) {
    throw new BridgeError('unsupported_effort', `${fault}. Choose one of ${known.reasoningLevels.join(', ')}.`)
  }
  warnings.push(`${fault}, so its default, ${known.defaultReasoning}, was used.`)
  return { model, reasoning: known.defaultReasoning }
}

function settleSandbox(
  options: Options,
  request: SettingsRequest,
  last: Inherited,
  caller: Caller,
  warnings: string[],
): Sandbox {
  const ceiling = narrowest(options.maxSandbox, caller.ceiling)
  const limit = ceiling === options.maxSandbox ? 'the "maxSandbox" setting' : "the calling DSH session's mode"
  if (request.sandbox !== undefined) {
    if (request.lenient || !isWider(request.sandbox, ceiling)) return narrowest(request.sandbox, ceiling)
    const message = `The sandbox ${request.sandbox} is above the ceiling, ${ceiling}. Ask for less, or have the user raise ${limit}.`
    throw new BridgeError('above_ceiling', message)
  }
  const inherited = last.sandbox ?? options.sandbox ?? caller.sandbox ?? 'read-only'
  // A cloned repository can bring a store with it, so a stored record never gives full access.
  const restorable = last.sandbox && options.sandbox !== 'danger-full-access' ? 'workspace-write' : inherited
  const sandbox = narrowest(narrowest(inherited, restorable), ceiling)
  if (sandbox !== inherited) {
    const why = isWider(inherited, ceiling)
      ? `the ceiling set by ${limit}`
      : 'since full access must be asked for each time'
    warnings.push(`The sandbox was lowered from ${inherited} to ${sandbox}, ${why}.`)
  }
  return sandbox
}
