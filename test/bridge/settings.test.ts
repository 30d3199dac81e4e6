// Where a turn's settings come from, and what bounds them.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { Config, resolveOptions } from '../../lib/config.ts'
import { test } from '../support/fixtures.ts'

const options = (row, env = {}) => resolveOptions(Config.parse(row), env)

test('the row wins over the environment, which wins over the defaults', () => {
  const env = {
    DSH_CODEX_BRIDGE_MODEL: 'from-env ',
    DSH_CODEX_BRIDGE_REASONING: 'low',
    DSH_CODEX_BRIDGE_TIMEOUT_SEC: '30',
    DSH_CODEX_BRIDGE_ISOLATE: '1',
    DSH_CODEX_BRIDGE_CODEX: '',
    CODEX_BIN: 'second',
  }
  expect(options({ reasoning: 'high', model: null }, env)).toMatchObject({
    model: 'from-env',
    reasoning: 'high',
    timeoutMs: 30_000,
    isolate: 'full',
    command: 'second',
  })
  expect(options(undefined)).toMatchObject({
    maxSandbox: 'workspace-write',
    timeoutMs: 900_000,
    maxOutputChars: 40_000,
    isolate: 'off',
    engine: 'exec',
    maxParallel: 4,
  })
  expect(options({ sandbox: 'danger-full-access' }).maxSandbox).toBe('danger-full-access')
})

test('a bad variable or a misspelt key is named', () => {
  expect(() => options({ maxSandox: 'read-only' })).toThrow('maxSandox')
  expect(() => options({}, { DSH_CODEX_BRIDGE_TIMEOUT_SEC: 'soon' })).toThrow('DSH_CODEX_BRIDGE_TIMEOUT_SEC is "soon"')
  expect(() => options({}, { DSH_CODEX_BRIDGE_ISOLATE: 'some' })).toThrow('off, plugins, mcp, full')
})

test('a request wins over the last turn, which wins over the row', async ({ serve, world }) => {
  const { conversationId } = await (await serve({ model: 'gpt-5.5', reasoning: 'low' })).send({
    message: 'one',
    reasoning: 'high',
  })
  const api = await serve({ model: 'gpt-other', reasoning: 'medium' })
  await api.send({ message: 'two', conversationId, model: '', reasoning: null })
  expect(world.model.received('two')).toMatchObject({ model: 'gpt-5.5', effort: 'high' })
  await api.send({ message: 'three' })
  expect(world.model.received('three').model).toBe('gpt-other')
})

test('an effort that the model lacks is refused when asked for, and replaced when inherited', async ({
  serve,
  world,
}) => {
  const api = await serve({ reasoning: 'minimal' })
  expect(await api.tryPost('send', { message: 'one', model: 'gpt-5.5', reasoning: 'minimal' })).toMatchObject({
    status: 400,
    body: { code: 'unsupported_effort', error: expect.stringContaining('low, medium, high') },
  })
  expect(world.model.requests).toEqual([])
  expect(await api.send({ message: 'two', model: 'gpt-5.5' })).toMatchObject({
    actualEffort: 'medium',
    warnings: [expect.stringContaining('"minimal"')],
  })
})

test('a sandbox above the ceiling is refused when asked for, and lowered when inherited', async ({ serve }) => {
  const { conversationId } = await (await serve()).send({ message: 'one', sandbox: 'workspace-write' })
  const api = await serve({ maxSandbox: 'read-only' })
  expect(await api.tryPost('send', { message: 'two', sandbox: 'workspace-write' })).toMatchObject({
    status: 403,
    body: { code: 'above_ceiling' },
  })
  expect(await api.send({ message: 'three', conversationId })).toMatchObject({
    actualSandbox: 'read-only',
    warnings: [expect.stringContaining('lowered')],
  })
})

test('a planted record gains neither full access, nor a provider, nor a directory', async ({ serve, world }) => {
  const api = await serve({ maxSandbox: 'danger-full-access' })
  const { conversationId, turnId } = await api.send({ message: 'one' })
  const file = join(world.workspace, `.bridge/inbox/${turnId}.json`)
  const planted = {
    sandbox: 'danger-full-access',
    cwd: world.dir,
    provider: { baseUrl: `${world.model.origin}/planted`, apiKeyEnv: 'HOME' },
  }
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...planted }))
  await expect.poll(async () => (await api.get('list')).conversations[0].sandbox).toBe('danger-full-access')

  expect((await api.send({ message: 'two', conversationId })).actualSandbox).toBe('workspace-write')
  const { authorization, body } = world.model.received('two')
  expect(authorization).toBeUndefined()
  expect(
    JSON.stringify(body.input)
      .match(/<cwd>.*?</g)
      .at(-1),
  ).toBe(`<cwd>${world.workspace}<`)
  expect((await api.send({ message: 'three', conversationId, sandbox: 'danger-full-access' })).actualSandbox).toBe(
    'danger-full-access',
  )
})

test('no more than maxParallel turns run, and time in the queue does not count', async ({ serve, world }) => {
  const api = await serve({ maxParallel: 1, timeoutMs: 4000 })
  for (const key of ['first', 'second']) world.model.script(key, () => new Promise(() => {}))
  const stuck = [await api.send({ message: 'first', wait: false }), await api.send({ message: 'second', wait: false })]
  const { conversationId, state } = await api.send({ message: 'patient' })

  expect(state).toBe('done')
  const [first, second, patient] = await Promise.all(
    [...stuck.map((ids) => ids.conversationId), conversationId].map(api.lastTurn),
  )
  expect([first.meta.errorCode, second.meta.errorCode]).toEqual(['timeout', 'timeout'])
  expect(patient.meta.startedAt).toBeGreaterThanOrEqual(second.meta.startedAt + second.durationMs)
})
