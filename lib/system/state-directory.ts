/** The per-user directory for locks, process records and a fetched Codex. No workspace can plant anything in it. */
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { BridgeError, messageOf } from '../contract/errors.ts'

export function stateDirectory(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  if (env.DSH_CODEX_BRIDGE_STATE) return resolve(env.DSH_CODEX_BRIDGE_STATE)
  const base = platform === 'win32' ? env.LOCALAPPDATA : env.XDG_STATE_HOME
  return join(base || join(env.HOME || homedir(), '.local', 'state'), 'dsh-codex-bridge')
}

export function stateFailure(path: string, cause: unknown): BridgeError {
  return new BridgeError(
    'store_failed',
    `Cannot write ${path} (${messageOf(cause)}). Make it writable, or set DSH_CODEX_BRIDGE_STATE to a directory that is.`,
    { cause },
  )
}
