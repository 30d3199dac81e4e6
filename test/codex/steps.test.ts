// Everything that Codex does is shown, on both engines.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { addFile, gate, hangUp, PNG, plan, refuse, run, say, think, together, USAGE } from '../../scripted/model.ts'
import * as gpt from '../../scripted/steps.ts'
import { test } from '../support/fixtures.ts'
import { running } from '../support/processes.ts'
import { plainCodex } from '../support/programs.ts'
import { ENGINES, inCodexApp, stepsOf } from './support.ts'

test.for(ENGINES)("on %s, an MCP call's result and its error are shown", async (engine, { api, world }) => {
  world.configureCodex({ tables: `${gpt.notesServer()}required = true` })
  const calls = [
    gpt.callNotes('read_note'),
    gpt.callNotes('read_lost_note'),
    gpt.callNotes('write_note', { text: 'x' }),
  ]
  world.model.script('notes', ...calls)
  const { conversationId } = await api.send({ message: 'notes', engine })
  expect(await stepsOf(api, conversationId, 'tool')).toMatchObject([
    { name: 'notes.read_note', status: 'completed', result: 'The note says: Buy milk.' },
    { name: 'notes.read_lost_note', status: 'failed', error: 'No such note.' },
    { detail: '{"text":"x"}', status: 'failed', error: expect.stringContaining('approval') },
  ])
})

test('on Live, an MCP server that fails to start is named once', async ({ api, world }) => {
  world.configureCodex({ tables: `[mcp_servers.broken]\ncommand = ${JSON.stringify(join(world.dir, 'absent'))}` })
  world.model.script('hello', gpt.startAgent('helper', 'Help'), gpt.waitForAgents)
  const { warnings } = await api.send({ message: 'hello', engine: 'live' })
  expect(warnings).toEqual([expect.stringContaining('`broken` failed to start')])
})

test.for(ENGINES)('on %s, a question that does not block keeps its options', async (engine, { api, world }) => {
  world.model.script('choose', gpt.askAndGoOn('Which database?', ['SQLite', 'Postgres']), say('I need your choice.'))
  const { conversationId, reply } = await api.send({ message: 'choose', engine })
  expect(reply).toBe('I need your choice.')
  expect((await stepsOf(api, conversationId, 'message')).map(({ questions }) => questions)).toEqual([
    [{ question: 'Which database?', options: ['SQLite', 'Postgres'] }],
    undefined,
  ])
})

test.for(ENGINES)('on %s, generated and viewed images are steps', async (engine, { api, world }) => {
  world.configureCodex({ tables: gpt.IMAGES_ON })
  const picture = join(world.workspace, '图 1.png')
  writeFileSync(picture, PNG, 'base64')
  world.model.script('draw', gpt.viewImage(picture), gpt.drawImage('A cat'), say(''))
  const { conversationId } = await api.send({ message: 'draw', engine })
  const images = await stepsOf(api, conversationId, 'image')
  expect(images).toMatchObject([
    { action: 'viewed', path: picture, status: 'completed' },
    { action: 'generated', prompt: 'A cat', status: 'completed' },
  ])
  expect(readFileSync(images[1].path, 'base64')).toBe(PNG)
})

test.for(ENGINES)('on %s, a proposed plan is the reply', async (engine, { api, world }) => {
  const threadId = await inCodexApp(world, async ({ request, runTurn }) => {
    const { thread, model } = await request('thread/start', { cwd: world.workspace })
    await runTurn(thread.id, 'hello', { collaborationMode: { mode: 'plan', settings: { model } } })
    return thread.id
  })
  world.model.script('make a plan', together(gpt.proposePlan('# Steps\n1. Look'), say('Shall I begin?')))
  const { conversationId, reply } = await api.send({ message: 'make a plan', threadId, engine })
  expect(reply.trim()).toBe('# Steps\n1. Look')
  expect((await stepsOf(api, conversationId, 'message')).filter(({ isPlan }) => isPlan)).toHaveLength(1)
})

test.for(ENGINES)('on %s, the compaction before a change of model is shown', async (engine, { api }) => {
  const { conversationId } = await api.send({ message: 'one', engine })
  const result = await api.send({ message: 'two', conversationId, model: 'gpt-5.5' })
  expect(result).toMatchObject({ reply: 'Echo: two', actualModel: 'gpt-5.5' })
  expect(await stepsOf(api, conversationId, 'compaction')).toMatchObject([{ status: 'completed' }])
})

test.for(ENGINES)(
  'on %s, a rerouted model, reasoning, a plan and the pages of a search are shown',
  async (engine, { api, world }) => {
    const url = 'https://example.com/docs'
    const answer = together(think('**Looking**'), gpt.searchWeb({ type: 'open_page', url }), say('Found.'))
    world.model.script('look', plan({ Look: 'in_progress' }), gpt.answerAs('gpt-5.5', answer))
    const { conversationId, actualModel } = await api.send({ message: 'look', engine })
    expect(actualModel).toBe('gpt-5.5')
    const { items } = await api.lastTurn(conversationId)
    const asked = world.model.requests[0].model
    expect(items.filter(({ type }) => type !== 'warning')).toMatchObject([
      { type: 'plan', steps: [{ text: 'Look', status: 'pending' }] },
      { type: 'reroute', from: asked, to: 'gpt-5.5' },
      { type: 'reasoning', text: '**Looking**' },
      { type: 'tool', name: 'web_search', urls: [url] },
      { type: 'message' },
    ])
    // The service's choice for one turn is not the user's choice for the next.
    await api.send({ message: 'next', conversationId })
    expect(world.model.received('next').model).toBe(asked)
  },
)

test.for(ENGINES)('on %s, what Codex retries is shown once', async (engine, { api, world }) => {
  world.configureCodex()
  const config = join(world.codexHome, 'config.toml')
  writeFileSync(config, readFileSync(config, 'utf8').replace('stream_max_retries = 1', 'stream_max_retries = 3'))
  world.model.script('flaky', gpt.breakOff('The answer is'), hangUp, say('The answer is 4.'))
  const { conversationId } = await api.send({ message: 'flaky', engine })
  expect((await api.lastTurn(conversationId)).items).toMatchObject([
    { type: 'warning', text: expect.stringContaining('Reconnecting... 2/3') },
    { type: 'message', text: 'The answer is 4.' },
  ])
})

test.for(ENGINES)('on %s, the error that fails a turn is not a step as well', async (engine, { api, world }) => {
  world.model.script('fail', refuse('Broken.'))
  const { body } = await api.tryPost('send', { message: 'fail', engine })
  expect(body).toMatchObject({ error: expect.stringContaining('Broken.'), warnings: [] })
})

test.for(ENGINES)('on %s, a command that Stop ends is neither running nor done', async (engine, { api, world }) => {
  world.model.script('wait', run('sleep 4263'))
  const { conversationId } = await api.send({ message: 'wait', engine, wait: false })
  await expect.poll(() => stepsOf(api, conversationId, 'command')).toHaveLength(1)
  await api.post('cancel', { conversationId })
  expect(await stepsOf(api, conversationId, 'command')).toMatchObject([{ status: 'stopped', exitCode: null }])
  expect(running(world, 'sleep 4263')).toEqual([])
})

test('a steer that Stop overtakes is marked as unread, and one that was answered is not', async ({ api, world }) => {
  const [north, south, west] = [gate(), gate(), gate()]
  world.model.script('begin', say('Going north', north.wait))
  world.model.script('go south', say('Going south', south.wait))
  world.model.script('go west', west.wait)
  const { conversationId } = await api.send({ message: 'begin', engine: 'live', wait: false })
  await north.reached
  await api.post('steer', { conversationId, message: 'go south' })
  north.open()
  await expect.poll(async () => (await api.lastTurn(conversationId)).reply).toBe('Going south')
  await api.post('steer', { conversationId, message: 'go west' })
  await api.post('cancel', { conversationId })
  expect((await stepsOf(api, conversationId, 'steer')).map(({ unread }) => unread)).toEqual([undefined, true])
  expect(await api.turns(conversationId)).toHaveLength(1)
})

test.for(ENGINES)(
  'on %s, a turn after a revert in Codex has its usage, model and sandbox',
  async (engine, { serve, world }) => {
    const api = await serve({ engine, liveIdleMs: 1 })
    const { conversationId, threadId } = await api.send({ message: 'one' })
    await api.send({ message: 'two', conversationId })
    await expect.poll(() => running(world, 'app-server')).toEqual([])
    const beforeTurnId = (await api.lastTurn(conversationId)).meta.codexTurnId
    await inCodexApp(world, async ({ request }) => {
      await request('thread/resume', { threadId })
      await request('thread/revert', { threadId, beforeTurnId })
    })
    const result = await api.send({ message: 'three', conversationId, sandbox: 'workspace-write' })
    const { history, model } = world.model.received('three')
    expect(history).toEqual(['one', 'Echo: one', 'three'])
    expect(result).toMatchObject({ usage: USAGE, actualModel: model, actualSandbox: 'workspace-write' })
  },
)

test('a turn made in Codex is read, exported and found whole', async ({ api, world }) => {
  const { conversationId: id, threadId } = await api.send({ message: 'one' })
  world.model.script('from a terminal', together(say('I will look at zebras.'), run('echo striped')), say('Seen.'))
  await plainCodex(world, 'resume', threadId, 'from a terminal')

  const { codexTimeline } = await api.get('read', { id })
  expect(codexTimeline.cwd).toBe(world.workspace)
  expect(codexTimeline.messages.filter(({ external }) => external)).toMatchObject([
    { role: 'user', text: 'from a terminal' },
    { text: 'I will look at zebras.' },
    { text: 'Seen.', steps: [{ type: 'command', output: 'striped\n' }] },
  ])
  const exported = await (await fetch(api.url('export', { id }))).text()
  expect(exported).toMatch(/zebras[\s\S]+echo striped[\s\S]+Seen\./)
  await expect.poll(async () => JSON.stringify(await api.get('list', { q: 'zebras' }))).toContain(id)
})

test.for(ENGINES)(
  'on %s, what the sandbox refuses is shown, and a file that only quotes a refusal is not',
  async (engine, { api, world }) => {
    writeFileSync(join(world.workspace, 'log.txt'), 'cp: Permission denied\n')
    world.model.script('write', addFile('a.txt', 'x'), run('touch b.txt'), run('cat log.txt'))
    const { conversationId, warnings } = await api.send({ message: 'write', engine })
    const outputs = (await stepsOf(api, conversationId, 'command')).map(({ output }) => output)
    // Codex does report a refused command that was slow to fail.
    expect([...warnings, ...outputs].filter((text) => text.includes('Read-only file system'))).toHaveLength(1)
    expect(warnings[0]).toContain('patch rejected: writing is blocked by read-only sandbox')
    expect(warnings.join()).not.toContain('Permission denied')
  },
)

test('on exec, a required MCP server that fails to start fails the turn, by name', async ({ api, world }) => {
  const command = JSON.stringify(join(world.dir, 'absent'))
  world.configureCodex({ tables: `[mcp_servers.broken]\ncommand = ${command}\nrequired = true` })
  expect((await api.tryPost('send', { message: 'hello' })).body.error).toContain('broken')
})
