/** The user's account and sign-in, the set-up of Codex's sandbox, and what the composer looks up. None spends quota. */
import type {
  AccountResponse,
  FilesRequest,
  FilesResponse,
  LoginRequest,
  LoginResponse,
  LoginState,
  SandboxSetupRequest,
  SkillsResponse,
} from '../../contract/account.ts'
import type { Done } from '../../contract/responses.ts'
import type { Needs } from '../workspace.ts'

export function account({ codex }: Needs<'codex'>): Promise<AccountResponse> {
  return codex.readAccount({ withLimits: true })
}

export function login({ codex }: Needs<'codex'>, { device }: LoginRequest): Promise<LoginResponse> {
  return codex.login.start(device)
}

export function readLogin({ codex }: Needs<'codex'>): LoginState {
  return codex.login.state
}

export async function cancelLogin({ codex }: Needs<'codex'>): Promise<Done> {
  await codex.login.cancel()
  return { ok: true }
}

export async function setUpSandbox(
  { codex, path }: Needs<'codex' | 'path'>,
  request: SandboxSetupRequest,
): Promise<Done> {
  await codex.windowsSandbox.setUp(path, request)
  return { ok: true }
}

export async function skills({ codex, path }: Needs<'codex' | 'path'>): Promise<SkillsResponse> {
  return { skills: await codex.listSkills(path) }
}

export async function files(
  { codex, path }: Needs<'codex' | 'path'>,
  { q, limit }: FilesRequest,
): Promise<FilesResponse> {
  return { files: (await codex.files.search(path, q)).slice(0, limit) }
}
