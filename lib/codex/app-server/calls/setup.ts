/** The requests about app-server itself, the user's config and their account. */
import { z } from 'zod'
import { Ignored, sends } from './call.ts'

const Config = z.object({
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

export const SETUP_CALLS = {
  initialize: sends<{
    clientInfo: { name: string; title: null; version: string }
    capabilities: { experimentalApi: boolean; requestAttestation: boolean }
  }>().reads(Ignored),
  'config/read': sends<{ cwd: string }>().reads(z.object({ config: Config })),
  'account/read': sends<{ refreshToken?: boolean }>().reads(
    z.object({ account: z.unknown().optional(), requiresOpenaiAuth: z.boolean() }),
  ),
}
