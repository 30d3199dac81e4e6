// A Codex home of our own that points the real Codex binary at the scripted model.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '..')

/** The npm launcher of the Codex under test. `TEST_CODEX` names another release. */
export const CODEX = process.env.TEST_CODEX ?? join(ROOT, 'e2e/node_modules/@openai/codex/bin/codex.js')

/** Writes `config.toml`. `top` holds more top-level keys, and `tables` more tables. */
export function writeCodexHome(
  home: string,
  baseUrl: string,
  { top = '', tables = '', features = {}, provider = 'scripted', sandboxIsSetUp = true } = {},
) {
  const switches = Object.entries({ plugins: false, apps: false, ...features }).map(([name, on]) => `${name} = ${on}`)
  // Without it, Codex on Windows refuses every command and every write. This mode needs no administrator.
  const needsSandbox = process.platform === 'win32' && sandboxIsSetUp && !tables.includes('[windows]')
  const windows = needsSandbox ? '[windows]\nsandbox = "unelevated"' : ''
  mkdirSync(home, { recursive: true })
  writeFileSync(
    join(home, 'config.toml'),
    `model_provider = "${provider}"
check_for_update_on_startup = false
${top}
[analytics]
enabled = false
[features]
${switches.join('\n')}
[model_providers.scripted]
name = "Scripted"
base_url = "${baseUrl}"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 1
${tables}
${windows}
`,
  )
  return home
}
