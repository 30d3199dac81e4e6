/** The settings that app-server would not apply by itself to a thread that exists already. */
import { z } from 'zod'
import type { AppServer } from './client.ts'

const Effective = z.object({
  model_provider: z.string().nullish(),
  sandbox_workspace_write: z
    .object({
      writable_roots: z.array(z.string()),
      network_access: z.boolean(),
      exclude_tmpdir_env_var: z.boolean(),
      exclude_slash_tmp: z.boolean(),
    })
    .partial()
    .nullish(),
})

export interface EffectiveConfig {
  /** Left out, a thread would go to the provider that it began on, whatever is configured now. */
  readonly modelProvider: string
  /** The policy that `codex exec --sandbox workspace-write` would apply. */
  readonly workspaceWrite: object
}

export async function readEffectiveConfig(server: AppServer, cwd: string): Promise<EffectiveConfig> {
  const { config } = await server.request(z.object({ config: Effective }), 'config/read', { cwd })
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
