// Editing an earlier message by forking before it, and compacting a thread.
import { describe, expect } from 'vitest'
import { say } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'
import { cli, PNG } from '../support/programs.ts'

const prompts = async (api, id) => (await api.turns(id)).map(({ prompt }) => prompt)
const versions = async (api, id) => (await api.get('read', { id, timeline: 0 })).versions

describe.for(['exec', 'live'])('on the %s engine', (engine) => {
  test('a message is edited in a fork before it, and the first version stays', async ({ api, world }) => {
    const { conversationId: first } = await api.send({ message: 'one', engine })
    const images = [`data:image/png;base64,${PNG.toString('base64')}`]
    const { turnId } = await api.send({ message: 'two', images, conversationId: first })
    await api.send({ message: 'three', conversationId: first })

    const { conversationId: second } = await api.post('fork', { conversationId: first, beforeTurnId: turnId })
    await api.send({ message: 'edited', conversationId: second, attachmentsFrom: turnId })
    expect(world.model.received('edited').history).toEqual(['one', 'Echo: one', 'edited'])
    expect(JSON.stringify(world.model.received('edited').body.input).match(/"input_image"/g)).toHaveLength(1)
    expect([await prompts(api, first), await prompts(api, second)]).toEqual([
      ['one', 'two', 'three'],
      ['one', 'edited'],
    ])

    const { conversationId: third } = await api.post('fork', { conversationId: first, beforeTurnId: turnId })
    await api.post('retry', { conversationId: third, turnId, reasoning: 'high' })
    expect(world.model.requests.at(-1)).toMatchObject({ effort: 'high', history: ['one', 'Echo: one', 'two'] })
    const conversationIds = [first, second, third]
    for (const [current, id] of conversationIds.entries()) {
      expect(await versions(api, id)).toEqual([{ turnIndex: 1, conversationIds, current }])
    }
    await api.post('delete', { conversationId: second })
    expect(await versions(api, third)).toEqual([{ turnIndex: 1, conversationIds: [first, third], current: 1 }])
    const deeper = await api.post('fork', { conversationId: first, beforeTurnId: (await api.lastTurn(first)).id })
    await api.post('delete', { conversationId: third })
    expect(await versions(api, deeper.conversationId)).toMatchObject([{ turnIndex: 2 }])
    await api.post('delete', deeper)
    expect((await versions(api, first)) ?? []).toEqual([])
  })

  test('the first message can be edited too', async ({ api, world }) => {
    const { conversationId, turnId } = await api.send({ message: 'one', engine })
    const fork = await api.post('fork', { conversationId, beforeTurnId: turnId })
    await api.send({ message: 'edited', conversationId: fork.conversationId, engine })
    expect(world.model.received('edited').history).toEqual(['edited'])
    expect((await api.tryPost('fork', { conversationId, beforeTurnId: 'm-unknown' })).status).toBe(404)
  })

  test('compacting gives the model a summary in the place of the replies, and keeps the turns', async ({
    api,
    world,
  }) => {
    const { conversationId } = await api.send({ message: 'one', engine, model: 'gpt-5.5' })
    world.model.script('', say('The summary'))
    expect(await cli(world, ['compact', conversationId])).toMatchObject({ exitCode: 0 })
    await api.send({ message: 'two', conversationId })

    const given = JSON.stringify(world.model.received('two').body.input)
    expect([given.includes('The summary'), given.includes('Echo: one')]).toEqual([true, false])
    expect(await api.turns(conversationId)).toMatchObject([
      { reply: 'Echo: one' },
      { state: 'done', meta: { compact: true }, items: [{ type: 'compaction', status: 'completed' }] },
      { meta: { engine } },
    ])
  })
})
