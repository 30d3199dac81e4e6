/** What the bridge can tell about Codex and its own settings, at no quota. */
import { join } from 'node:path'
import { LOGIN_REMEDY } from '../../codex/failure.ts'
import { isLoggedIn } from '../../codex/inspect/account.ts'
import { readContext } from '../../codex/inspect/context.ts'
import { installCodex } from '../../codex/launch/install.ts'
import type { Options } from '../../config.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { ContextRequest } from '../../contract/requests.ts'
import type { ContextResponse, Defaults, ModelsResponse, StatusResponse } from '../../contract/responses.ts'
import type { Bridge } from '../bridge.ts'
import { narrowest, settle } from '../turn/settle.ts'
import type { Workspace } from '../workspace.ts'

export function placeOf({
  path,
  store,
  bridge,
}: Workspace): Pick<StatusResponse, 'workspace' | 'bridgeRoot' | 'codex'> {
  return { workspace: path, bridgeRoot: store.layout.root, codex: bridge.codex.find() ?? null }
}

export function defaultsOf({ model, reasoning, isolate, engine, timeoutMs, sandbox, maxSandbox }: Options): Defaults {
  return {
    model,
    reasoning,
    isolated: isolate !== 'off',
    timeoutSec: timeoutMs / 1000,
    sandbox: narrowest(sandbox ?? 'read-only', maxSandbox),
    maxSandbox,
    isolate,
    engine,
  }
}

/** Never rejects, and never waits for the store. */
export async function status(workspace: Workspace): Promise<StatusResponse> {
  const { codex, options } = workspace.bridge
  let problem: BridgeError | undefined
  const fault = (error: unknown): null => {
    problem ??= BridgeError.from(error)
    return null
  }
  const [codexVersion, loggedIn] = await Promise.all([codex.version().catch(fault), isLoggedIn(codex).catch(fault)])
  if (loggedIn === false) fault(new BridgeError('logged_out', `Codex is not logged in. ${LOGIN_REMEDY}`))
  return {
    ...placeOf(workspace),
    codexVersion,
    loggedIn: loggedIn ?? false,
    ...defaultsOf(options),
    problem: problem?.toJSON() ?? null,
  }
}

export async function models({ catalog, options }: Bridge): Promise<ModelsResponse> {
  const visible = (await catalog.all()).filter((model) => model.visible)
  const defaults = await catalog.defaults(options.model)
  return {
    models: visible.map(({ visible: _visible, instructions: _instructions, ...model }) => model),
    defaults: { model: defaults.model, reasoning: options.reasoning ?? defaults.reasoning },
  }
}

/** What the next turn would be sent, in a conversation or in a new one. */
export async function context(workspace: Workspace, request: ContextRequest): Promise<ContextResponse> {
  const { bridge, path } = workspace
  const last = request.conversationId === undefined ? undefined : await workspace.conversation(request.conversationId)
  const { settings } = await settle(workspace, { ...request, engine: 'exec' }, last)
  const scratch = join(bridge.stateDirectory, 'scratch')
  return readContext(bridge.codex, bridge.catalog, { workspace: path, settings, scratch })
}

/** Fetches Codex when none is found. `onFetch` is called before it does. */
export async function ensureCodex(
  { codex, locks, signal }: Bridge,
  onFetch: (directory: string) => void,
): Promise<void> {
  // A Codex that was named and is not there is a mistake to report.
  if (codex.options.command !== undefined) return
  await locks.holding(
    'install',
    async () => {
      if (codex.find()) return
      onFetch(codex.options.installPrefix)
      await installCodex(codex.options, signal)
    },
    signal,
  )
}
