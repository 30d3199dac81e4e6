/** Which variables Codex gets, and which of those its commands and our records must not. */
import type { ProviderTable, UserConfig } from './user-config.ts'

const SECRET_NAME = /KEY|PASSWORD|SECRET|TOKEN/i
const SECRET_HEADER = /auth|key|token|secret|cookie/i
/** Shorter values are placeholders for endpoints that need no key, and are common words in output. */
const MIN_SECRET_CHARS = 12

export interface Surroundings {
  readonly env: NodeJS.ProcessEnv
  /** The environment is DSH's, where any secret may be one of DSH's own credentials. */
  readonly insideDsh: boolean
  readonly config: UserConfig
}

export interface Environment {
  readonly env: NodeJS.ProcessEnv
  /** Variables that Codex needs and its commands do not get. */
  readonly hidden: readonly string[]
  /** Values that must reach no log and no record. */
  readonly secrets: readonly string[]
}

const wordsIn = (value: unknown): Set<string> =>
  new Set(JSON.stringify(value ?? '', (_key, field) => (typeof field === 'bigint' ? 0 : field)).match(/\w+/g))

/** `provider` is the one in use. The keys of the user's other providers are secrets like any other. */
export function buildEnvironment(
  surroundings: Surroundings,
  provider: ProviderTable | undefined,
  added: NodeJS.ProcessEnv = {},
): Environment {
  const { insideDsh, config } = surroundings
  const { mcp_servers: servers, shell_environment_policy: policy } = config.values
  const headers = Object.entries(provider?.env_http_headers ?? {})
  const keys = [
    provider?.env_key ?? [],
    headers.flatMap(([header, name]) => (SECRET_HEADER.test(header) ? name : [])),
  ].flat()
  const forCommands = wordsIn([policy?.include_only, policy?.set])
  const needed = new Set([...wordsIn([provider, servers]), ...forCommands])
  const guarded = (name: string): boolean => /^(DSH|DEEPSEEK)_/i.test(name) || (insideDsh && SECRET_NAME.test(name))

  const passes = (name: string): boolean => needed.has(name) || /^(OPENAI|CODEX)_/i.test(name) || !guarded(name)
  const env = Object.fromEntries(Object.entries(surroundings.env).filter(([name]) => passes(name)))
  Object.assign(env, added)
  // Windows finds a variable whatever its case, which a copy does not.
  for (const name of keys) env[name] ??= surroundings.env[name]
  const hides = (name: string): boolean =>
    keys.includes(name) ||
    name === 'CODEX_API_KEY' ||
    (guarded(name) && SECRET_NAME.test(name) && !forCommands.has(name))
  const hidden = Object.keys(env).filter(hides)
  const secrets = hidden.map((name) => env[name] ?? '').filter((value) => value.length >= MIN_SECRET_CHARS)
  return { env, hidden, secrets }
}

/** Any process can read a command line, so a provider's literal token and headers travel in the environment. */
export function withoutLiterals(table: ProviderTable): { table: ProviderTable; env: NodeJS.ProcessEnv } {
  const { experimental_bearer_token: token, http_headers: headers = {}, ...rest } = table
  const env: NodeJS.ProcessEnv = {}
  const keep = (value: string, suffix: string): string => {
    env[`CODEX_BRIDGE_${suffix}`] = value
    return `CODEX_BRIDGE_${suffix}`
  }
  const moved = Object.entries(headers).map(([header, value], at) => [header, keep(value, `HEADER_${at}`)])
  const env_key = rest.env_key ?? (token && keep(token, 'BEARER'))
  return {
    table: { ...rest, env_key, env_http_headers: { ...Object.fromEntries(moved), ...rest.env_http_headers } },
    env,
  }
}
