/** Reads the little that the bridge needs from the user's `config.toml`. Nothing here or elsewhere writes it. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { z } from 'zod'
import { BridgeError, messageOf } from '../../contract/errors.ts'

const Strings = z.record(z.string(), z.string())

const ProviderTable = z.looseObject({
  env_key: z.string().optional(),
  experimental_bearer_token: z.string().optional(),
  http_headers: Strings.optional(),
  env_http_headers: Strings.optional(),
})
export type ProviderTable = z.infer<typeof ProviderTable>

const ConfigFile = z.looseObject({
  model: z.string().optional(),
  model_reasoning_effort: z.string().optional(),
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), ProviderTable).optional(),
  shell_environment_policy: z.looseObject({}).optional(),
  features: z.looseObject({}).optional(),
  memories: z.looseObject({}).optional(),
  profile: z.string().optional(),
  profiles: z.record(z.string(), z.looseObject({})).optional(),
})

export interface UserConfig {
  readonly values: z.infer<typeof ConfigFile>
  /** Why `values` is empty. Codex reports a broken file better, so only those who depend on it throw this. */
  readonly fault?: BridgeError
}

export function readUserConfig(home: string): UserConfig {
  const path = join(home, 'config.toml')
  try {
    const text = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : ''
    const file = ConfigFile.parse(parse(text, { integersAsBigInt: 'asNeeded' }))
    const values = ConfigFile.parse({ ...file, ...file.profiles?.[file.profile ?? ''] })
    return { values }
  } catch (cause) {
    // The parser's further lines quote the file, which may hold a key.
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause).split('\n')[0]
    const fault = new BridgeError('codex_failed', `${path} cannot be read (${reason}). Mend it.`, { cause })
    return { values: {}, fault }
  }
}
