/** The bridge's routes, as DSH's web server takes them. */
import type { Context } from '@deepseek-ai/cordis'
import type { Bridge } from '../bridge/bridge.ts'
import { ROUTE_PREFIX } from '../contract/prefix.ts'
import { createHandler, type Handler } from '../http/handler.ts'
import { service } from './services.ts'
import { requestedWorkspace } from './workspaces.ts'

export function webRoute(ctx: Context, bridge: Bridge): { kind: 'prefix'; path: string; handler: Handler } {
  const handler = createHandler({
    workspace: (directory) => requestedWorkspace(ctx, bridge, directory),
    authorities: () => {
      const connection = service(ctx, 'connection')
      return {
        rejection: connection?.requestRejection?.bind(connection),
        trustedHosts: service(ctx, 'webRuntime')?.trustedHosts ?? [],
      }
    },
    turns: bridge.turns,
  })
  return { kind: 'prefix', path: ROUTE_PREFIX, handler }
}
