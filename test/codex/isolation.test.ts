// Each level of isolation, judged by what the model really receives.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { gate, run, say } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'
import { codexProcesses } from '../support/processes.ts'

const MCP_SERVER = `require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const tools = [{ name: 'lookup', description: 'Looks up', inputSchema: { type: 'object' } }]
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } }
  const result = { initialize: hello, 'tools/list': { tools } }[method]
  const answer = result ? { result } : { error: { code: -32601, message: 'Unknown' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
})`

const MARKS = {
  globalInstructions: 'MARK_GLOBAL',
  projectInstructions: 'MARK_PROJECT',
  userConfig: 'MARK_CONFIG',
  skills: 'mark-skill',
  memories: 'MARK_MEMORY',
  mcp: 'mark_server',
  plugins: 'mark-plugin',
}

function furnish(world) {
  const write = (path, text) => {
    mkdirSync(join(world.codexHome, path, '..'), { recursive: true })
    writeFileSync(join(world.codexHome, path), text)
  }
  const skill = (name) => `---\nname: ${name}\ndescription: Does a thing.\n---\nDo it.\n`
  write('AGENTS.md', MARKS.globalInstructions)
  write('skills/one/SKILL.md', skill(MARKS.skills))
  write('memories/memory_summary.md', `v1\n${MARKS.memories}`)
  write('plugins/cache/local/helper/1.0.0/.codex-plugin/plugin.json', '{"name":"helper"}')
  write('plugins/cache/local/helper/1.0.0/skills/two/SKILL.md', skill(MARKS.plugins))
  write('server.cjs', MCP_SERVER)
  writeFileSync(join(world.workspace, 'AGENTS.md'), MARKS.projectInstructions)
  world.configureCodex({
    top: `model = "gpt-5.5"\nmodel_reasoning_effort = "high"\ndeveloper_instructions = "${MARKS.userConfig}"`,
    features: { plugins: true, memories: true },
    tables: `[memories]
generate_memories = false
[plugins."helper@local"]
enabled = true
[mcp_servers.${MARKS.mcp}]
required = true
command = ${JSON.stringify(process.execPath)}
args = [${JSON.stringify(join(world.codexHome, 'server.cjs'))}]`,
  })
}

const sourcesIn = (value) => Object.keys(MARKS).filter((source) => JSON.stringify(value).includes(MARKS[source]))

test.for([
  ['off', 'exec'],
  ['plugins', 'exec'],
  ['mcp', 'exec'],
  ['full', 'exec'],
  ['plugins', 'live'],
  ['mcp', 'live'],
])('%s on %s leaves in what the context view says', async ([isolate, engine], { api, world }) => {
  furnish(world)
  const view = await api.get('context', { isolate })
  expect(world.model.requests).toEqual([])
  const { conversationId } = await api.send({ message: 'one', isolate, engine })
  await api.send({ message: 'two', conversationId })

  const promised = Object.keys(MARKS).filter((source) => view.levels[isolate].includes(source))
  const request = world.model.received('two')
  expect(sourcesIn(request.body)).toEqual(promised)
  expect(sourcesIn([view.parts, view.mcpServers])).toEqual(promised)
  expect(request).toMatchObject({ model: 'gpt-5.5', effort: 'high' })
  expect(view.parts[0]).toMatchObject({
    name: 'model.base_instructions',
    chars: expect.toSatisfy((chars) => chars > 1000),
  })
})

test("full isolation keeps the user's provider, whose token stays off the command line", async ({ api, world }) => {
  world.configureCodex({ tables: 'experimental_bearer_token = "a-literal-token-in-the-file"' })
  const held = gate()
  world.model.script('hello', run('env'), say(held.wait, 'Hi'))
  const sent = api.send({ message: 'hello', isolate: 'full' })
  await held.reached
  expect(JSON.stringify(codexProcesses(world))).toMatch(/--ignore-user-config/)
  expect(JSON.stringify(codexProcesses(world))).not.toContain('a-literal-token')
  held.open()
  await sent

  const { authorization, body } = world.model.received('hello')
  expect(authorization).toBe('Bearer a-literal-token-in-the-file')
  expect(JSON.stringify(body)).not.toContain('a-literal-token')
})

test('full isolation sends nothing when the config cannot tell the provider', async ({ api, world }) => {
  writeFileSync(join(world.codexHome, 'config.toml'), 'model_provider = "unclosed')
  const { body } = await api.tryPost('send', { message: 'hello', isolate: 'full', model: 'gpt-5.5' })
  expect(body.error).toMatch(/config\.toml cannot be read/)
})

test('live with full isolation is refused with the reason', async ({ api }) => {
  expect(await api.tryPost('send', { message: 'hello', isolate: 'full', engine: 'live' })).toMatchObject({
    status: 400,
    body: { code: 'live_needs_config', error: expect.stringContaining('config.toml') },
  })
})

test.for([
  ['off', 'exclude = ["HIDDEN_*"]'],
  ['off', 'filters = { "HIDDEN_*" = "exclude" }'],
  ['full', 'filters = { "HIDDEN_*" = "exclude" }'],
])(
  "at %s, hiding the provider's key from commands keeps the user's %s",
  async ([isolate, policy], { serve, world }) => {
    world.configureCodex({ tables: `env_key = "MY_KEY"\n[shell_environment_policy]\n${policy}` })
    const api = await serve(
      { isolate },
      { MY_KEY: 'the-key-of-the-provider', HIDDEN_ONE: 'hidden', SHOWN_ONE: 'shown' },
    )
    world.model.script('look', run('echo "[$MY_KEY$HIDDEN_ONE$SHOWN_ONE]"'))
    const { conversationId } = await api.send({ message: 'look' })
    expect((await api.lastTurn(conversationId)).items[0].output).toBe('[shown]\n')
  },
)

test("full isolation sends the provider's headers, and redacts only those that are secret", async ({ api, world }) => {
  world.configureCodex({
    tables: 'http_headers = { "X-Kind" = "application/json", "X-Api-Key" = "a-secret-header-value" }',
  })
  const { reply } = await api.send({ message: 'application/json a-secret-header-value', isolate: 'full' })
  expect(reply).toBe('Echo: application/json [redacted]')
})
