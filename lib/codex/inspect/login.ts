/** Signs the user in to ChatGPT. Codex does it all, and saves the login. The bridge sees only the page and the code. */
import type { LoginResponse, LoginState } from '../../contract/account.ts'
import { BridgeError } from '../../contract/errors.ts'
import { LoginCompleted } from '../app-server/calls/account.ts'
import { startAppServer } from '../app-server/start.ts'
import { codexFailure } from '../failure.ts'
import type { CodexProgram } from '../launch/program.ts'
import { requireConfig } from './config.ts'

export class Login {
  state: LoginState = { state: 'none' }
  readonly #program: CodexProgram
  #attempt: { readonly stop: AbortController; readonly ended: Promise<unknown> } | undefined

  constructor(program: CodexProgram) {
    this.#program = program
  }

  /** Resolves once there is a page to open. It takes the place of a sign-in that still waits. */
  start(device: boolean): Promise<LoginResponse> {
    const earlier = this.cancel()
    const stop = new AbortController()
    const page = Promise.withResolvers<LoginResponse>()
    const report = (state: LoginState): void => {
      if (!stop.signal.aborted) this.state = state
    }
    const onPage = (response: LoginResponse): void => {
      report({ state: 'waiting', ...response })
      page.resolve(response)
    }
    // The earlier process must be gone first, since it holds the port to which the browser returns.
    const ended = earlier
      .then(() => this.#signIn(device, onPage, stop.signal))
      .then(
        () => report({ state: 'done' }),
        (cause: unknown) => {
          const error = BridgeError.from(stop.signal.reason ?? cause)
          report({ state: 'failed', ...error.toJSON() })
          page.reject(error)
        },
      )
    this.#attempt = { stop, ended }
    return page.promise
  }

  async cancel(): Promise<void> {
    this.state = { state: 'none' }
    this.#attempt?.stop.abort(new BridgeError('interrupted', 'The sign-in was cancelled.'))
    await this.#attempt?.ended
  }

  /** Codex itself gives up when the user does not come back. */
  async #signIn(device: boolean, onPage: (page: LoginResponse) => void, signal: AbortSignal): Promise<void> {
    const launch = this.#program.launch({ asUser: true })
    // With this key, the login would be kept in memory only.
    const env = { ...launch.env, CODEX_API_KEY: undefined }
    const { client, process } = await startAppServer(this.#program, { launch: { ...launch, env } }, signal)
    const begin = async (): Promise<void> => {
      const type = device ? 'chatgptDeviceCode' : 'chatgpt'
      const { authUrl, verificationUrl, userCode } = await client.request('account/login/start', { type })
      const url = authUrl ?? verificationUrl
      if (url === undefined) throw codexFailure('it named no page for the sign-in.')
      onPage({ url, ...(userCode !== undefined && { code: userCode }) })
    }
    await process.stopOnFailure(async () => {
      await requireConfig(client, this.#program.home)
      const [{ success, error }] = await Promise.all([
        client.waitFor('account/login/completed', LoginCompleted),
        begin(),
      ])
      if (!success) throw new BridgeError('logged_out', `The sign-in failed (${error ?? 'no cause'}). Try again.`)
    }, signal)
    await process.close()
  }
}
