// A request that is sent twice with one `requestId`.
import { expect } from 'vitest'
import { gate, say } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'

test('a repeat gives the first turn: at once, from another process, and after the end', async ({ serve, world }) => {
  const [api, other] = [await serve(), await serve()]
  const held = gate()
  world.model.script('once', say(held.wait, 'Only once'))
  const request = { message: 'once', requestId: 'a' }
  const answers = Promise.all([api.send(request), api.send(request), other.send(request)])
  const accepted = await other.send({ ...request, wait: false })
  held.open()

  const results = [...(await answers), await (await serve()).send(request)]
  expect(results).toMatchObject(Array(4).fill({ ...accepted, reply: 'Only once' }))
  const retry = { ...accepted, requestId: 'b' }
  const [first, second] = await Promise.all([api.post('retry', retry), api.post('retry', retry)])
  expect(second).toEqual(first)
  expect(world.model.requests).toHaveLength(2)
})

test('the id of a request that was refused can be used again', async ({ api }) => {
  const request = { message: 'hello', requestId: 'a' }
  expect((await api.tryPost('send', { ...request, sandbox: 'danger-full-access' })).status).toBe(403)
  expect((await api.send(request)).state).toBe('done')
})

test('a steer that is sent again reaches the model once', async ({ api, world }) => {
  const held = gate()
  world.model.script('begin', say('Going north', held.wait))
  const { conversationId } = await api.send({ message: 'begin', engine: 'live', wait: false })
  await held.reached
  const steer = () => api.post('steer', { conversationId, message: 'go south', requestId: 'a' })
  const first = await steer()
  held.open()
  await expect.poll(async () => (await api.lastTurn(conversationId)).state).toBe('done')
  expect(await steer()).toEqual(first)
  expect(await api.turns(conversationId)).toHaveLength(1)
})
