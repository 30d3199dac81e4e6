/** Has `codex doctor` try the way to the provider. It uses the proxy and the certificates that a turn does, and no quota. */
import { z } from 'zod'
import { tryJson } from '../../system/json.ts'
import { logged } from '../../system/log.ts'
import { networkFailure } from '../failure.ts'
import type { Overrides } from '../launch/launch.ts'
import type { CodexProgram } from '../launch/program.ts'

/** Codex waits 15 s for each try, and says nothing until the third has failed. */
const WEBSOCKET_WAIT_MS = 5000
const FRESH_MS = 10 * 60_000
const PROBE_ID = 'dsh_codex_bridge_probe'

export const WEBSOCKETS_DROPPED =
  "Codex's WebSocket gets no answer, so Codex loses about two minutes before it falls back to HTTPS. A proxy is the usual cause. Set HTTPS_PROXY to one that passes WebSockets, or use a provider with `supports_websockets = false` in config.toml."

const Check = z.object({ status: z.string(), summary: z.string(), details: z.unknown().optional() })
const Report = z.object({ checks: z.record(z.string(), Check) })

export class Network {
  readonly #program: CodexProgram
  #last: { readonly stamp: string; readonly at: number; readonly fault: Promise<string | undefined> } | undefined

  constructor(program: CodexProgram) {
    this.#program = program
  }

  /** What is wrong, with the remedy. Never rejects. An older Codex has no `doctor`, and then no fault is found. */
  async findFault(): Promise<string | undefined> {
    const invocation = {
      launch: this.#program.launch(),
      command: ['doctor'],
      overrides: this.#shortenWebSocketWait(),
      args: ['--network-only', '--json'],
    }
    const text = await this.#program.output(invocation, { anyExit: true }).catch(logged('`codex doctor` failed', ''))
    const checks = tryJson(Report, text)?.checks ?? {}
    const http = checks['network.provider_reachability']
    // It also fails a server that answers, and only lacks a list of models.
    const isUnreachable = http?.status === 'fail' && !/HTTP \d+/.test(JSON.stringify(http.details))
    if (isUnreachable) return networkFailure(http.summary).message
    return checks['network.websocket_reachability']?.summary.includes('timed out') ? WEBSOCKETS_DROPPED : undefined
  }

  /** For a turn. It reuses a recent answer. */
  async dropsWebSockets(): Promise<boolean> {
    if (this.#shortenWebSocketWait() === undefined) return false
    const stamp = this.#program.setupStamp()
    if (this.#last?.stamp !== stamp || Date.now() - this.#last.at > FRESH_MS) {
      this.#last = { stamp, at: Date.now(), fault: this.findFault() }
    }
    return (await this.#last.fault) === WEBSOCKETS_DROPPED
  }

  /** `undefined` when the provider uses no WebSockets. */
  #shortenWebSocketWait(): Overrides | undefined {
    if (this.#program.options.provider) return undefined
    const { model_provider: id = 'openai', model_providers, openai_base_url } = this.#program.config().values
    const wait = { websocket_connect_timeout_ms: WEBSOCKET_WAIT_MS }
    if (id !== 'openai')
      return model_providers?.[id]?.supports_websockets ? { model_providers: { [id]: wait } } : undefined
    // The built-in provider cannot be changed, so a copy of it is tried.
    const copy = { name: 'OpenAI', base_url: openai_base_url, requires_openai_auth: true, supports_websockets: true }
    return { model_provider: PROBE_ID, model_providers: { [PROBE_ID]: { ...copy, ...wait } } }
  }
}
