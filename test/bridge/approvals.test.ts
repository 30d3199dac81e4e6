// Approvals for someone who walks away: they wait, they show in the list, and they can be given for a whole chat.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { escalate } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'

const panel = { engine: 'live', approvalKey: 'a-key-that-the-panel-made-up', browserId: 'a-browser', wait: false }
const decisions = async (api, id) => (await api.lastTurn(id)).items.flatMap(({ decision }) => decision ?? [])
const waiting = async (api) =>
  (await api.get('list')).conversations.filter(({ waiting }) => waiting).map(({ id }) => id)

test('an approval waits for as long as its browser is connected, and the list says so', async ({ serve, world }) => {
  const api = await serve({}, {}, { approvalTimeoutMs: 2500 })
  const page = await fetch(api.url('events', { browserId: panel.browserId }))
  for (const message of ['watched', 'alone']) world.model.script(message, escalate('true'))
  const watched = await api.send({ ...panel, message: 'watched' })
  await expect.poll(() => waiting(api)).toEqual([watched.conversationId])

  // This one is asked later and has no page, so once it has expired, the first one would have too.
  const alone = await api.send({ ...panel, message: 'alone', browserId: 'another' })
  await expect.poll(() => decisions(api, alone.conversationId)).toEqual(['expired'])
  expect(await decisions(api, watched.conversationId)).toEqual(['pending'])

  await page.body.cancel()
  await expect.poll(() => decisions(api, watched.conversationId)).toEqual(['expired'])
  await expect.poll(() => waiting(api)).toEqual([])
})

test('a limit that the user set applies with a page open too', async ({ serve, world }) => {
  const api = await serve({ approvalTimeoutMs: 1500 })
  await fetch(api.url('events', { browserId: panel.browserId }))
  world.model.script('write', escalate('true'))
  const { conversationId } = await api.send({ ...panel, message: 'write' })
  await expect.poll(() => decisions(api, conversationId)).toEqual(['expired'])
})

test('"allow for this chat" covers the same command in later turns, and nothing else', async ({ serve, world }) => {
  const api = await serve({ liveIdleMs: 1 })
  const command = 'echo x >> count'
  world.model.script('first', escalate(command))
  const { conversationId, turnId } = await api.send({ ...panel, message: 'first' })
  await expect.poll(() => decisions(api, conversationId)).toEqual(['pending'])
  await api.post('approve', { ...panel, turnId, itemId: 'approval-1', allow: true, remember: true })

  world.model.script('second', escalate(command, 'Another reason.'), escalate('touch other'))
  await api.send({ ...panel, message: 'second', conversationId })
  await expect.poll(() => decisions(api, conversationId)).toEqual(['allowed', 'pending'])
  await api.post('cancel', { conversationId })

  for (const other of [{}, { conversationId, approvalKey: 'the-key-of-another-caller' }]) {
    world.model.script('third', escalate(command))
    const { conversationId: id } = await api.send({ ...panel, message: 'third', ...other })
    await expect.poll(() => decisions(api, id)).toEqual(['pending'])
  }
  expect(readFileSync(join(world.workspace, 'count'), 'utf8')).toBe('x\nx\n')
  expect(existsSync(join(world.workspace, 'other'))).toBe(false)
})
