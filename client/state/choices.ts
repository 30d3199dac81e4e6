/** What the composer's controls show and offer, which is also what the next turn is sent with. */
import type { Choices } from '../../lib/contract/requests.ts'
import type { Conversation, Defaults, ModelsResponse } from '../../lib/contract/responses.ts'
import type { Engine, Isolation, Sandbox } from '../../lib/contract/settings.ts'

const SANDBOXES: readonly Sandbox[] = ['read-only', 'workspace-write', 'danger-full-access']
export const ISOLATIONS: readonly Isolation[] = ['off', 'plugins', 'mcp', 'full']

export interface Sources {
  /** What the user has changed since selecting the conversation. */
  readonly picked: Choices
  readonly conversation?: Pick<Conversation, keyof Choices> | undefined
  /** The position in which the Live switch was last left. */
  readonly rememberedEngine?: Engine | undefined
  readonly defaults?: Defaults | undefined
  readonly catalog?: ModelsResponse | undefined
}

export interface Controls {
  /** A value is missing while it is unknown, or left to Codex. */
  readonly choices: Choices
  readonly models: readonly { readonly value: string; readonly label: string }[]
  readonly efforts: readonly string[]
  readonly sandboxes: readonly Sandbox[]
}

const distinct = (values: readonly (string | null | undefined)[]): string[] =>
  [...new Set(values)].filter((value) => typeof value === 'string')

const upTo = (ceiling: Sandbox): readonly Sandbox[] => SANDBOXES.slice(0, SANDBOXES.indexOf(ceiling) + 1)

function settleModel({ picked, conversation, defaults, catalog }: Sources) {
  const listed = catalog?.models ?? []
  const usual = defaults?.model ?? catalog?.defaults.model
  const model = picked.model ?? conversation?.model ?? usual ?? undefined
  const models = distinct([...listed.map(({ slug }) => slug), usual, conversation?.model, model]).map((value) => ({
    value,
    label: listed.find(({ slug }) => slug === value)?.displayName ?? value,
  }))

  const usualEffort = defaults?.reasoning ?? (model === usual ? catalog?.defaults.reasoning : undefined)
  const wanted = picked.reasoning ?? conversation?.reasoning ?? usualEffort ?? undefined
  const known = listed.find(({ slug }) => slug === model)
  if (!known) {
    const efforts = distinct([...listed.flatMap(({ reasoningLevels }) => reasoningLevels), wanted])
    return { model, models, reasoning: wanted, efforts }
  }
  const reasoning = known.reasoningLevels.find((level) => level === wanted) ?? known.defaultReasoning ?? undefined
  return { model, models, reasoning, efforts: known.reasoningLevels }
}

function settleSandbox({ picked, conversation, defaults }: Sources) {
  if (!defaults) return { sandbox: picked.sandbox, sandboxes: [] }
  const sandboxes = upTo(defaults.maxSandbox)
  // A record can be planted, so full access comes only from the user's own pick or the config.
  const untrusted = conversation?.sandbox === 'danger-full-access' && defaults.sandbox !== 'danger-full-access'
  const wanted = picked.sandbox ?? (untrusted ? 'workspace-write' : conversation?.sandbox) ?? defaults.sandbox
  return { sandbox: sandboxes.includes(wanted) ? wanted : defaults.maxSandbox, sandboxes }
}

export function controlsOf(sources: Sources): Controls {
  const { picked, conversation, rememberedEngine, defaults } = sources
  const { model, models, reasoning, efforts } = settleModel(sources)
  const { sandbox, sandboxes } = settleSandbox(sources)
  const isolate = picked.isolate ?? conversation?.isolate ?? defaults?.isolate
  const wanted = picked.engine ?? conversation?.engine ?? rememberedEngine ?? defaults?.engine
  // The live engine cannot leave out the user's Codex configuration.
  const engine = isolate === 'full' ? 'exec' : wanted
  return { choices: { model, reasoning, sandbox, isolate, engine }, models, efforts, sandboxes }
}
