// The demo's script, played on the real Codex.
import { expect } from 'vitest'
import { IMAGES_ON, notesServer } from '../scripted/steps.ts'
import { playGpt } from '../scripts/demo/scenes.ts'
import { test } from './support/fixtures.ts'

test('each word that the demo offers shows what it promises', async ({ api, world }) => {
  world.configureCodex({ tables: IMAGES_ON + notesServer() })
  world.model.script('', ...Array(100).fill(playGpt))
  const play = async (message, more = {}) => {
    const { body } = await api.tryPost('send', { message, engine: 'live', sandbox: 'workspace-write', ...more })
    return { ...body, types: (await api.lastTurn(body.conversationId)).items.map(({ type }) => type) }
  }

  expect((await play('修改')).changedFiles).toHaveLength(2)
  expect((await play('delegate')).types).toEqual(expect.arrayContaining(['agent', 'command']))
  expect(await play('goal')).toMatchObject({ reply: expect.stringContaining('all work on a goal') })
  expect((await play('ask')).questions).toHaveLength(1)
  expect((await play('draw')).generatedImages).toHaveLength(1)
  for (const message of ['tool', 'search']) expect((await play(message)).types).toContain('tool')
  expect((await play('plan', { mode: 'plan' })).reply).toMatch(/^1\. Add a line/)
  expect((await play('limit')).reason).toBe('usage_limit')
})
