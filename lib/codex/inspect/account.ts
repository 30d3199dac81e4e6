/** Whether Codex can reach a model. `codex login status` is wrong about providers that need no login. */
import { z } from 'zod'
import { AppServer } from '../app-server/client.ts'
import type { Codex } from '../launch/program.ts'

const Account = z.object({ account: z.unknown().optional(), requiresOpenaiAuth: z.boolean() })

/** A new process each time, because a running one does not notice a login. */
export async function isLoggedIn(codex: Codex): Promise<boolean> {
  const launch = codex.launch()
  const server = await AppServer.start(codex, { launch })
  try {
    const { account, requiresOpenaiAuth } = await server.request(Account, 'account/read', {})
    // `codex exec` takes a key from this variable, and app-server does not report it.
    return Boolean(account || !requiresOpenaiAuth || launch.env.CODEX_API_KEY)
  } finally {
    await server.stop()
  }
}
