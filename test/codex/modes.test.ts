// Plan mode, Fast, reasoning summaries and plan steps, judged by what the model really receives.
import { describe, expect } from 'vitest'
import { writeCodexHome } from '../../scripted/codex-home.ts'
import { gate, refuse, say } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'

const lastBody = (world) => world.model.requests.at(-1).body
const modeInForce = (world) =>
  [...JSON.stringify(lastBody(world).input).matchAll(/<collaboration_mode># (?:Collaboration Mode: )?(\w+)/g)].at(
    -1,
  )?.[1]
const offersPlanSteps = (world) =>
  /"update_plan"|update_plan\(/.test(JSON.stringify([lastBody(world).tools, lastBody(world).input[0]]))

describe.for(['exec', 'live'])('asked for on %s', (engine) => {
  test('plan mode goes on, stays, and goes off', async ({ api, world }) => {
    const { conversationId } = await api.send({ message: 'one', engine, mode: 'plan' })
    expect(modeInForce(world)).toBe('Plan')
    expect((await api.send({ message: 'two', conversationId, engine })).warnings).toEqual([])
    expect(modeInForce(world)).toBe('Plan')
    await api.send({ message: 'three', conversationId, engine, mode: 'default' })
    expect(modeInForce(world)).toBe('Default')
    expect((await api.lastTurn(conversationId)).meta.engine).toBe('live')
    expect((await api.send({ message: 'four', conversationId, engine })).warnings).toEqual([])
    expect((await api.lastTurn(conversationId)).meta.engine).toBe(engine)
  })

  test('Fast really goes on and off, whatever the config says', async ({ api, world }) => {
    world.configureCodex({ top: 'service_tier = "fast"' })
    let conversationId: string | undefined
    for (const fast of [false, true, false, true]) {
      conversationId = (await api.send({ message: 'hello', conversationId, engine, fast })).conversationId
      expect(lastBody(world).service_tier).toBe(fast ? 'priority' : undefined)
    }
  })

  test('summaries and plan steps come unless the config says otherwise', async ({ api, world }) => {
    const ask = async (top) => {
      writeCodexHome(world.codexHome, world.model.baseUrl, { top })
      await api.send({ message: 'hello', engine })
      return [lastBody(world).reasoning.summary, offersPlanSteps(world)]
    }
    expect(await ask('')).toEqual(['auto', true])
    expect(await ask('model_reasoning_summary = "none"\ntools.update_plan.enabled = false')).toEqual([undefined, false])
  })

  test('a provider that refuses summaries is asked again without, and from then on', async ({ api, world }) => {
    world.model.script('hello', refuse('Your organization must be verified to generate reasoning summaries.'))
    const { conversationId, reply } = await api.send({ message: 'hello', engine })
    await api.send({ message: 'again', conversationId })
    expect(reply).toBe('Echo: hello')
    expect(world.model.requests.map(({ body }) => body.reasoning.summary)).toEqual(['auto', undefined, undefined])
    expect(world.model.received('again').history).toEqual(['hello', 'Echo: hello', 'again'])
  })
})

test('a queued exec turn leaves the plan mode that the turn before it switched on', async ({ api, world }) => {
  const { conversationId } = await api.send({ message: 'one' })
  const held = gate()
  world.model.script('two', say(held.wait, 'Done'))
  await api.send({ message: 'two', conversationId, wait: false })
  await held.reached
  await api.send({ message: 'three', conversationId, mode: 'plan', wait: false })
  await api.send({ message: 'four', conversationId, engine: 'exec', mode: 'default', wait: false })
  held.open()
  await expect.poll(() => api.lastTurn(conversationId)).toMatchObject({ state: 'done', meta: { engine: 'live' } })
  expect(modeInForce(world)).toBe('Default')
})

test('what neither engine can do is refused with the reason, and what exec can do is not', async ({ api, world }) => {
  const { body } = await api.tryPost('send', { message: 'hello', isolate: 'full', mode: 'plan' })
  expect(body).toMatchObject({ code: 'live_needs_config', error: expect.stringContaining('plan mode') })
  expect(world.model.requests).toEqual([])
  for (const fast of [true, false]) {
    const { conversationId } = await api.send({ message: 'one', isolate: 'full', mode: 'default', fast })
    expect((await api.send({ message: 'two', conversationId })).warnings).toEqual([])
    expect(lastBody(world).service_tier).toBe(fast ? 'priority' : undefined)
  }
})

test('the catalog tells which models offer Fast, and what it costs', async ({ api }) => {
  const { models } = await api.get('models')
  expect(models[0].serviceTiers).toContainEqual({
    id: 'priority',
    name: 'Fast',
    description: expect.stringContaining('usage'),
  })
})
