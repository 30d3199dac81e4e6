/** Whether Codex can reach a model. `codex login status` is wrong about providers that need no login. */
import { withAppServer } from '../app-server/start.ts'
import type { CodexProgram } from '../launch/program.ts'

/** A new process each time, because a running one does not notice a login. */
export async function isLoggedIn(program: CodexProgram): Promise<boolean> {
  const launch = program.launch()
  const { account, requiresOpenaiAuth } = await withAppServer(program, { launch }, (client) =>
    client.request('account/read', {}),
  )
  // `codex exec` takes a key from this variable, and app-server does not report it.
  return Boolean(account || !requiresOpenaiAuth || launch.env.CODEX_API_KEY)
}
