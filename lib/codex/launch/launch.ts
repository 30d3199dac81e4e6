/** What every Codex process is started with: the overrides for isolation and a provider, and an environment. */
import { BridgeError } from '../../contract/errors.ts'
import type { ContextSource } from '../../contract/responses.ts'
import type { Isolation, Provider } from '../../contract/settings.ts'
import { buildEnvironment, type Environment, type Surroundings, withoutLiterals } from './environment.ts'

export const PROVIDER_ID = 'dsh_codex_bridge'

/** Dotted keys of `config.toml`, with their values. */
export type Overrides = Readonly<Record<string, unknown>>

export interface Launch extends Pick<Environment, 'env' | 'secrets'> {
  readonly overrides: Overrides
}

export interface LaunchInput extends Surroundings {
  readonly provider: Provider | undefined
  readonly isolate: Isolation
  /** The servers to switch off at the level `mcp`. */
  readonly mcpServers: readonly string[]
}

const ALWAYS_IN = ['persona', 'environment', 'globalInstructions'] as const
const USERS_OWN = ['projectInstructions', 'userConfig', 'skills', 'memories'] as const

/** What each level leaves in. */
export const LEVELS: Readonly<Record<Isolation, readonly ContextSource[]>> = {
  off: [...ALWAYS_IN, ...USERS_OWN, 'mcp', 'plugins'],
  plugins: [...ALWAYS_IN, ...USERS_OWN, 'mcp'],
  mcp: [...ALWAYS_IN, ...USERS_OWN],
  full: ALWAYS_IN,
}

/** What `full` keeps of the user's config: where text is sent, as whom, and what guards their machine. */
const CARRIED_KEYS = [
  'model_provider',
  'openai_base_url',
  'chatgpt_base_url',
  'cli_auth_credentials_store',
  'forced_login_method',
  'forced_chatgpt_workspace_id',
  'analytics',
  'windows',
] as const

export function buildLaunch(input: LaunchInput): Launch {
  const { config, provider, isolate } = input
  const overrides: Record<string, unknown> = isolationOverrides(input)
  const id = provider ? PROVIDER_ID : config.values.model_provider
  const declared = provider
    ? { name: 'dsh-codex-bridge', base_url: withVersion(provider.baseUrl), env_key: provider.apiKeyEnv }
    : config.values.model_providers?.[id ?? '']
  const passed = declared && (provider || isolate === 'full') ? withoutLiterals(declared) : undefined
  if (id && passed) Object.assign(overrides, { model_provider: id, model_providers: { [id]: passed.table } })

  const { env, hidden, secrets } = buildEnvironment(input, passed?.table ?? declared, passed?.env)
  if (hidden.length > 0) {
    // Blanked, because a list of names to exclude would replace the user's own list, or their `filters`.
    overrides['shell_environment_policy.set'] = Object.fromEntries(hidden.map((name) => [name, '']))
    // A snapshot is taken with the whole environment, saved to disk, and loaded into each command's shell.
    overrides['features.shell_snapshot'] = false
  }
  return { overrides, env, secrets }
}

export function requireKey({ apiKeyEnv }: Provider, env: NodeJS.ProcessEnv): void {
  if (env[apiKeyEnv]) return
  throw new BridgeError(
    'invalid',
    `The provider's key is to be in the variable ${apiKeyEnv}, which is not set. Set it.`,
  )
}

/** `-c` is the only way to pass most settings, and this is the only place that spells it. */
export function overrideArgs(overrides: Overrides): string[] {
  return Object.entries(overrides).flatMap(([key, value]) => (value == null ? [] : ['-c', `${key}=${toml(value)}`]))
}

function toml(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value)
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`
  if (typeof value !== 'object' || value === null) return String(value)
  const fields = Object.entries(value).filter(([, field]) => field !== undefined)
  return `{${fields.map(([key, field]) => `${toml(key)}=${toml(field)}`).join(',')}}`
}

function isolationOverrides({ isolate, config, mcpServers }: LaunchInput): Record<string, unknown> {
  if (isolate === 'off') return {}
  const noPlugins = { 'features.plugins': false }
  if (isolate === 'plugins') return noPlugins
  const noApps = { ...noPlugins, 'features.apps': false }
  if (isolate === 'mcp') {
    // An empty table would change nothing, and a dotted key could not hold a name with a dot.
    return { ...noApps, mcp_servers: Object.fromEntries(mcpServers.map((name) => [name, { enabled: false }])) }
  }
  // Without the file we cannot know which provider the user meant their text for.
  if (config.fault) throw config.fault
  const { set: _values, ...policy } = config.values.shell_environment_policy ?? {}
  return {
    ...Object.fromEntries(CARRIED_KEYS.map((key) => [key, config.values[key]])),
    ...noApps,
    shell_environment_policy: policy,
    'features.memories': false,
    'skills.include_instructions': false,
    project_doc_max_bytes: 0,
  }
}

/** Some services have another version in their path, such as `/api/v3`. */
function withVersion(baseUrl: string): string {
  const url = new URL(baseUrl)
  const path = url.pathname.replace(/\/+$/, '')
  url.pathname = /\/v\d+\w*(\/|$)/.test(path) ? path : `${path}/v1`
  return url.href
}
