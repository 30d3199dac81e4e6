// What both engines must do, through the real Codex.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { addFile, gate, hangUp, plan, refuse, run, say, think, together, USAGE } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'
import { running } from '../support/processes.ts'
import { codexApp, PNG } from '../support/programs.ts'

const ofType = (turn, type) => turn.items.filter((item) => item.type === type)

describe.for(['exec', 'live'])('the %s engine', (engine) => {
  test('keeps history, model and effort, and counts each turn alone', async ({ serve, world }) => {
    const api = await serve({ engine })
    const first = await api.send({ message: 'one', model: 'gpt-5.5', reasoning: 'high' })
    const second = await api.send({ message: 'two', conversationId: first.conversationId })

    expect(world.model.received('two')).toMatchObject({
      model: 'gpt-5.5',
      effort: 'high',
      history: ['one', 'Echo: one', 'two'],
    })
    expect(second).toMatchObject({
      threadId: first.threadId,
      reply: 'Echo: two',
      state: 'done',
      actualModel: 'gpt-5.5',
      actualEffort: 'high',
      actualSandbox: 'read-only',
      usage: USAGE,
      warnings: [],
    })
    const turn = await api.lastTurn(first.conversationId)
    expect(turn).toMatchObject({ exitCode: 0, meta: { engine, context: { usedTokens: USAGE.total_tokens } } })
  })

  test("records the model and effort that were Codex's own choice, and stays with them", async ({ serve, world }) => {
    const api = await serve({ engine })
    const first = await api.send({ message: 'one' })
    const { model, effort } = world.model.received('one')
    expect(first).toMatchObject({ actualModel: model, actualEffort: effort })
    expect((await api.get('models')).defaults).toEqual({ model, reasoning: effort })

    world.configureCodex({ top: 'model = "gpt-other"\nmodel_reasoning_effort = "xhigh"' })
    await api.send({ message: 'two', conversationId: first.conversationId })
    expect(world.model.received('two')).toMatchObject({ model, effort })
  })

  test('cannot write when read-only, and still can on the second turn of workspace-write', async ({ serve, world }) => {
    const api = await serve({ engine })
    for (const name of ['denied', 'first', 'second']) world.model.script(name, run(`echo x > ${name}.txt`))
    await api.send({ message: 'denied' })
    const { conversationId } = await api.send({ message: 'first', sandbox: 'workspace-write' })
    const second = await api.send({ message: 'second', conversationId })

    expect(['denied', 'first', 'second'].map((name) => existsSync(join(world.workspace, `${name}.txt`)))).toEqual([
      false,
      true,
      true,
    ])
    expect(second.actualSandbox).toBe('workspace-write')
  })

  test("leaves the user's config.toml as it is", async ({ serve, world }) => {
    const config = readFileSync(join(world.codexHome, 'config.toml'), 'utf8')
    await (await serve({ engine })).send({ message: 'one', sandbox: 'workspace-write' })
    expect(readFileSync(join(world.codexHome, 'config.toml'), 'utf8')).toBe(config)
  })

  test('records reasoning, the plan, commands and file changes in order', async ({ serve, world }) => {
    const api = await serve({ engine })
    world.model.script(
      'work',
      together(think('Thinking it over'), plan({ Look: 'completed', Write: 'pending' })),
      run('echo 你好; exit 3'),
      addFile('notes/a.txt', 'hello'),
      say('Finished'),
    )
    const result = await api.send({ message: 'work', sandbox: 'workspace-write' })

    expect(result.changedFiles).toEqual([{ path: 'notes/a.txt', kind: 'add' }])
    expect(result.usage.input_tokens).toBe(4 * USAGE.input_tokens)
    const { items } = await api.lastTurn(result.conversationId)
    expect(items.filter(({ type }) => type !== 'diff')).toMatchObject([
      { type: 'reasoning', text: 'Thinking it over' },
      {
        type: 'plan',
        steps: [
          { text: 'Look', status: 'completed' },
          { text: 'Write', status: 'pending' },
        ],
      },
      { type: 'command', output: '你好\n', exitCode: 3, status: 'failed' },
      { type: 'fileChange', status: 'completed' },
      { type: 'message', text: 'Finished' },
    ])
  })

  test('passes any text on unchanged, in both directions', async ({ serve, world }) => {
    const api = await serve({ engine })
    const texts = [
      '--help',
      '-',
      '\uFEFFmark',
      ' a\r\nb\n\n',
      '$(id) `id` "q" \'s\' %PATH% \\',
      '中文😀\u2028\u0000\u001b[1m',
    ]
    let conversationId
    for (const message of texts) {
      const result = await api.send({ message, conversationId })
      conversationId = result.conversationId
      expect(world.model.requests.at(-1).prompt).toBe(message)
      expect(result.reply).toBe(`Echo: ${message}`)
    }
    expect((await api.turns(conversationId)).map(({ prompt, reply }) => [prompt, reply])).toEqual(
      texts.map((text) => [text, `Echo: ${text}`]),
    )
  })

  test('sends images and an output schema, on a resumed thread too', async ({ serve, world }) => {
    const api = await serve({ engine })
    writeFileSync(join(world.workspace, 'a, b.png'), PNG)
    const outputSchema = {
      type: 'object',
      properties: { n: { type: 'number' } },
      required: ['n'],
      additionalProperties: false,
    }
    const { conversationId } = await api.send({ message: 'first', images: ['a, b.png'] })
    world.model.script('count', say('{"n":2}'))
    const images = [`data:image/png;base64,${PNG.toString('base64')}`]
    const result = await api.send({ message: 'count', conversationId, images, outputSchema })

    const { body } = world.model.received('count')
    expect(JSON.stringify(body.input).match(/"input_image"/g)).toHaveLength(2)
    expect(body.text.format.schema).toEqual(outputSchema)
    expect(result.structured).toEqual({ n: 2 })
    const [name] = (await api.lastTurn(conversationId)).meta.images
    expect(Buffer.from(await (await fetch(api.url('image', { name }))).arrayBuffer())).toEqual(PNG)
  })

  test("fails with the service's own sentence, and the conversation goes on", async ({ serve, world }) => {
    const api = await serve({ engine })
    world.model.script('bad', refuse('This model is not yours.'))
    const { status, body } = await api.tryPost('send', { message: 'bad' })
    expect(status).toBe(502)
    expect(body).toMatchObject({ code: 'codex_failed', error: 'Codex failed: This model is not yours.', warnings: [] })

    const again = await api.post('retry', { conversationId: body.conversationId, turnId: body.turnId })
    expect(again).toMatchObject({ reply: 'Echo: bad', threadId: body.threadId })
  })

  test('says to log in when the service refuses the login', async ({ serve, world }) => {
    const api = await serve({ engine })
    world.model.script('who', ...Array(5).fill(refuse('Missing bearer', 401)))
    expect((await api.tryPost('send', { message: 'who' })).body).toMatchObject({
      code: 'logged_out',
      error: expect.stringContaining('codex login'),
    })
  })

  test('treats a reconnect as a warning', async ({ serve, world }) => {
    const api = await serve({ engine })
    world.model.script('flaky', hangUp)
    expect(await api.send({ message: 'flaky' })).toMatchObject({
      state: 'done',
      warnings: [expect.stringContaining('Reconnecting')],
    })
  })

  test('ends a turn that cannot reach its service, and says what Codex was trying', async ({ serve, world }) => {
    const api = await serve({ engine, timeoutMs: 6000 })
    await world.model.close()
    const { body } = await api.tryPost('send', { message: 'anyone there?' })
    expect(body).toMatchObject({ state: 'failed', error: expect.stringMatching(/connect|network/i) })
  })

  test('cancels the running turn with its commands, and drops the queued one', async ({ serve, world }) => {
    const api = await serve({ engine })
    world.model.script('slow', run('sleep 4242'))
    const waiting = api.tryPost('send', { message: 'slow' })
    await expect.poll(() => running(world, 'sleep 4242')).not.toEqual([])
    const [{ id: conversationId }] = (await api.get('list')).conversations
    await api.send({ message: 'queued', conversationId, wait: false })

    expect((await api.post('cancel', { conversationId })).cancelledTurnIds).toHaveLength(2)
    expect(running(world, 'sleep 4242')).toEqual([])
    expect(await waiting).toMatchObject({ status: 200, body: { state: 'cancelled' } })
    await api.send({ message: 'after', conversationId })
    expect(world.model.received('after').history).toContain('slow')
    expect(world.model.received('queued')).toBeUndefined()
  })

  test('ends an endless loop at the timeout', async ({ serve, world }) => {
    const api = await serve({ engine, timeoutMs: 6000 })
    world.model.script('loop', run('trap "" TERM; while :; do sleep 0.2; done # endless'))
    const { status, body } = await api.tryPost('send', { message: 'loop' })
    expect({ status, code: body.code }).toEqual({ status: 504, code: 'timeout' })
    expect(ofType(await api.lastTurn(body.conversationId), 'command')).toHaveLength(1)
    expect(running(world, '# endless')).toEqual([])
  })

  test('keeps the end of 5 MB of output', async ({ serve, world }) => {
    const api = await serve({ engine })
    world.model.script('flood', run('yes 0123456789 2>/dev/null | head -c 5000000; echo THE END'))
    const { conversationId, reply } = await api.send({ message: 'flood' })
    const [command] = ofType(await api.lastTurn(conversationId), 'command')
    expect(reply).toBe('Echo: flood')
    expect(command.output).toMatch(/THE END\n$/)
    expect(command.output.length).toBeLessThanOrEqual(16_000)
    expect(command.omittedChars).toBeGreaterThan(100_000)
  })

  test('records 60 commands of one turn in order', async ({ serve, world }) => {
    const api = await serve({ engine })
    const numbers = Array.from({ length: 60 }, (_, at) => at)
    world.model.script('many', ...numbers.map((n) => run(`echo ${n}`)))
    const { conversationId } = await api.send({ message: 'many', model: 'gpt-5.5' })
    expect(ofType(await api.lastTurn(conversationId), 'command')).toMatchObject(
      numbers.map((n) => ({ command: expect.stringContaining(`echo ${n}'`), exitCode: 0 })),
    )
  })

  test('queues the turns of a thread, while another thread runs', async ({ serve, world }) => {
    const api = await serve({ engine })
    const held = gate()
    world.model.script('first', say(held.wait, 'one'))
    const { conversationId, turnId } = await api.send({ message: 'first', wait: false })
    expect(readFileSync(join(world.workspace, `.bridge/outbox/${turnId}.prompt.md`), 'utf8')).toBe('first')
    const second = api.send({ message: 'second', conversationId })
    await held.reached
    expect((await api.send({ message: 'elsewhere' })).state).toBe('done')
    expect((await api.turns(conversationId)).map(({ state }) => state)).toEqual(['running', 'queued'])

    held.open()
    await second
    expect(world.model.received('second').history).toEqual(['first', 'one', 'second'])
  })

  test('reports a thread that another Codex holds, and a fork goes on', async ({ serve, world }) => {
    const api = await serve()
    const { conversationId, threadId } = await api.send({ message: 'one' })
    const app = await codexApp(world)
    await app.request('thread/resume', { threadId })
    const held = await api.tryPost('send', { message: 'two', conversationId, engine })
    const fork = await api.post('fork', { conversationId })
    await app.quit()

    expect(held).toMatchObject({ status: 409, body: { code: 'thread_held', conversationId } })
    await api.send({ message: 'three', conversationId: fork.conversationId })
    expect(world.model.received('three').history).toEqual(['one', 'Echo: one', 'three'])
  })

  test('never starts afresh when the thread is gone', async ({ serve, world }) => {
    const { conversationId } = await (await serve()).send({ message: 'one' })
    const elsewhere = world.codexHome.replace(/codex$/, 'home')
    writeFileSync(join(elsewhere, 'config.toml'), readFileSync(join(world.codexHome, 'config.toml')))
    const api = await serve({ engine }, { CODEX_HOME: elsewhere })

    expect(await api.tryPost('send', { message: 'two', conversationId, engine })).toMatchObject({
      status: 404,
      body: { code: 'thread_gone' },
    })
    expect(world.model.received('two')).toBeUndefined()
    const { turns, codexTimeline } = await api.get('read', { id: conversationId })
    expect([turns.length, codexTimeline.problem.code]).toEqual([2, 'thread_gone'])
  })

  test('stops its turns and waits for them when the bridge closes', async ({ serve, world }) => {
    const api = await serve({ engine })
    world.model.script('slow', together(say('So far'), run('sleep 4243')))
    const { conversationId } = await api.send({ message: 'slow', wait: false })
    await expect.poll(() => running(world, 'sleep 4243')).not.toEqual([])
    await api.close()
    expect(running(world, '')).toEqual([])

    const next = await serve()
    expect(await next.lastTurn(conversationId)).toMatchObject({ state: 'interrupted', reply: 'So far' })
    expect((await next.send({ message: 'again', conversationId })).state).toBe('done')
  })
})

test('a conversation can switch engines at any turn', async ({ api, world }) => {
  const { conversationId } = await api.send({ message: 'a', model: 'gpt-5.5', reasoning: 'low' })
  for (const [message, engine] of [['b', 'live'], ['c'], ['d', 'exec'], ['e', 'live']]) {
    expect((await api.send({ message, engine, conversationId })).usage).toMatchObject(USAGE)
  }
  expect((await api.turns(conversationId)).map(({ meta }) => meta.engine)).toEqual([
    'exec',
    'live',
    'live',
    'exec',
    'live',
  ])
  expect(world.model.requests.at(-1)).toMatchObject({ model: 'gpt-5.5', effort: 'low' })
  expect(world.model.requests.at(-1).history).toHaveLength(9)
})
