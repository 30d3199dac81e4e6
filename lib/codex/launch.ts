/** What every Codex process is started with: its environment, and the overrides for isolation and a provider. */
import { BridgeError } from '../contract/errors.ts'
import type { ContextSource } from '../contract/responses.ts'
import type { Isolation, Provider } from '../contract/settings.ts'
import type { ProviderTable, UserConfig } from './user-config.ts'

export const PROVIDER_ID = 'dsh_codex_bridge'

/** Dotted keys of `config.toml`, with their values. */
export type Overrides = Readonly<Record<string, unknown>>

export interface Launch {
  readonly overrides: Overrides
  readonly env: NodeJS.ProcessEnv
  /** Values that must reach no log and no record. */
  readonly secrets: readonly string[]
}

export interface LaunchInput {
  readonly env: NodeJS.ProcessEnv
  /** The environment is DSH's, where any secret may be one of DSH's own credentials. */
  readonly insideDsh: boolean
  readonly config: UserConfig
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

/** Shorter values are placeholders for endpoints that need no key, and are common words in output. */
const MIN_SECRET_CHARS = 12

export function launchOf(input: LaunchInput): Launch {
  const { config, provider, isolate } = input
  const env = environmentOf(input)
  const overrides: Record<string, unknown> = isolationOf(input)
  let table = config.values.model_providers?.[config.values.model_provider ?? '']
  let id = config.values.model_provider
  if (provider) {
    id = PROVIDER_ID
    table = { name: 'dsh-codex-bridge', base_url: withV1(provider.baseUrl), env_key: provider.apiKeyEnv }
    env[provider.apiKeyEnv] = input.env[provider.apiKeyEnv]
  } else if (table && isolate === 'full') table = moveSecrets(table, env)
  if (table && id && (provider || isolate === 'full')) {
    Object.assign(overrides, { model_provider: id, model_providers: { [id]: table } })
  }

  const names = [table?.env_key, ...Object.values(table?.env_http_headers ?? {})].filter((name) => name !== undefined)
  if (names.length > 0) {
    // Blanked, because a list of names to exclude would replace the user's own list, or their `filters`.
    overrides['shell_environment_policy.set'] = Object.fromEntries(names.map((name) => [name, '']))
    // A snapshot is taken with the whole environment, saved to disk, and loaded into each command's shell.
    overrides['features.shell_snapshot'] = false
  }
  const secrets = names.map((name) => env[name] ?? '').filter((value) => value.length >= MIN_SECRET_CHARS)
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

function environmentOf({ env, insideDsh, config }: LaunchInput): NodeJS.ProcessEnv {
  const passes = (name: string): boolean => {
    if (config.words.has(name) || /^(OPENAI|CODEX)_/i.test(name)) return true
    return !/^(DSH|DEEPSEEK)_/i.test(name) && !(insideDsh && /KEY|PASSWORD|SECRET|TOKEN/i.test(name))
  }
  return Object.fromEntries(Object.entries(env).filter(([name]) => passes(name)))
}

function isolationOf({ isolate, config, mcpServers }: LaunchInput): Record<string, unknown> {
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

/** Any process can read a command line, so a provider's literal token and headers travel in the environment. */
function moveSecrets(table: ProviderTable, env: NodeJS.ProcessEnv): ProviderTable {
  const { experimental_bearer_token: token, http_headers: headers = {}, ...rest } = table
  const keep = (value: string, suffix: string | number): string => {
    const name = `CODEX_BRIDGE_SECRET_${suffix}`
    env[name] = value
    return name
  }
  const moved = Object.entries(headers).map(([header, value], at) => [header, keep(value, at)])
  return {
    ...rest,
    env_key: rest.env_key ?? (token && keep(token, 'BEARER')),
    env_http_headers: { ...Object.fromEntries(moved), ...rest.env_http_headers },
  }
}

function withV1(baseUrl: string): string {
  const url = baseUrl.replace(/\/+$/, '')
  return url.endsWith('/v1') ? url : `${url}/v1`
}
