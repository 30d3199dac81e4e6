/** DSH entry. Each part waits for its own service, so the headless profile has the tools and no routes. */
import type { Context } from '@deepseek-ai/cordis'
import { Bridge } from './bridge/bridge.ts'
import { type Config, optionsOf } from './config.ts'
import { whenThere } from './dsh/services.ts'
import { subagentProvider } from './dsh/subagent.ts'
import { chatTool, reviewTool } from './dsh/tools.ts'
import { webRoute } from './dsh/web.ts'

export { Config } from './config.ts'

export const name = 'dsh-codex-bridge'

export function apply(ctx: Context, config: Config): void {
  const bridge = new Bridge(optionsOf(config, process.env), { env: process.env, insideDsh: true })
  ctx.effect(() => {
    // A Codex that a killed DSH left running holds its thread, and spends quota.
    void bridge.track(bridge.hosts.stopOrphans())
    return () => bridge.close()
  })
  whenThere(ctx, 'subagents', (subagents) => subagents.registerProvider(subagentProvider(ctx, bridge)))
  whenThere(ctx, 'tools', (tools) => tools.register(chatTool(ctx, bridge)))
  whenThere(ctx, 'tools', (tools) => tools.register(reviewTool(ctx, bridge)))
  whenThere(ctx, 'webServer', (webServer) => webServer.register(webRoute(ctx, bridge)))
}
