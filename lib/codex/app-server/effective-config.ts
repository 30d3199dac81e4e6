/** The settings that app-server would not apply by itself to a thread that exists already. */
import type { SandboxPolicy } from './calls/turns.ts'
import type { AppServerClient } from './client.ts'

export interface EffectiveConfig {
  /** Left out, a thread would go to the provider that it began on, whatever is configured now. */
  readonly modelProvider: string
  /** The policy that `codex exec --sandbox workspace-write` would apply. */
  readonly workspaceWrite: SandboxPolicy
}

export async function readEffectiveConfig(client: AppServerClient, cwd: string): Promise<EffectiveConfig> {
  const { config } = await client.request('config/read', { cwd })
  const write = config.sandbox_workspace_write
  return {
    modelProvider: config.model_provider ?? 'openai',
    workspaceWrite: {
      type: 'workspaceWrite',
      writableRoots: write?.writable_roots ?? [],
      networkAccess: write?.network_access ?? false,
      excludeTmpdirEnvVar: write?.exclude_tmpdir_env_var ?? false,
      excludeSlashTmp: write?.exclude_slash_tmp ?? false,
    },
  }
}
