// Input that Codex cannot read, and would never answer.
import { describe, expect } from 'vitest'
import { LIMITS } from '../../lib/contract/limits.ts'
import { test } from '../support/fixtures.ts'

const nested = (depth) => `${'{"items":'.repeat(depth - 1)}{}${'}'.repeat(depth - 1)}`

describe.for(['exec', 'live'])('on the %s engine', (engine) => {
  test('a schema at the limit reaches the model, and a deeper one is refused', async ({ api, world }) => {
    const send = (schema) =>
      api.tryPost('send', {}, { body: `{"message":"hello","engine":"${engine}","outputSchema":${schema}}` })
    for (const depth of [LIMITS.schemaDepth + 1, 2500, 200_000]) {
      expect(await send(nested(depth))).toMatchObject({
        status: 400,
        body: { error: expect.stringContaining('more than 120 deep') },
      })
    }
    for (const schema of ['{"title":"\\ud83d"}', '{"properties":{"\\udc00":{}}}']) {
      expect((await send(schema)).body.error).toContain('half of a surrogate pair')
    }
    expect(world.model.requests).toEqual([])
    expect((await send(nested(LIMITS.schemaDepth))).body.state).toBe('done')
  })
})

test('half of a surrogate pair in a title does not keep Codex from naming the thread', async ({ api }) => {
  const { conversationId } = await api.send({ message: 'hello' })
  await api.post('rename', { conversationId, title: 'Cut \ud83d' })
  const { threadId } = await api.post('promote', { conversationId })
  expect((await api.get('threads')).threads).toContainEqual(expect.objectContaining({ threadId, title: 'Cut \ufffd' }))
})
