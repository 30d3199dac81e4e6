// `git clean -xfd` erases `.bridge/`, by Codex during a turn or by the user at another time.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, vi } from 'vitest'
import { gate, run, say } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'
import { cli, git, initRepository } from '../support/programs.ts'

const titles = async (api) => (await api.get('list')).conversations.map(({ title }) => title)

describe.for(['exec', 'live'])('on the %s engine', (engine) => {
  test('a store that Codex erases comes back unasked, and the turn can be stopped', async ({ api, world }) => {
    await initRepository(world)
    await api.send({ message: 'earlier' })
    const held = gate()
    world.model.script('clean', run('git clean -xfd'), say('Cleaned', held.wait))
    const { conversationId, turnId } = await api.send({
      message: 'clean',
      engine,
      sandbox: 'workspace-write',
      wait: false,
    })
    await held.reached

    expect(await titles(api)).toEqual(['clean', 'earlier'])
    expect((await api.post('cancel', { conversationId })).cancelledTurnIds).toEqual([turnId])
    expect((await api.lastTurn(conversationId)).items[0].output).toContain('Removing .bridge/')
    expect((await api.get('list')).restorable).toBeNull()
  })
})

test('a store that the user erases is offered, and is restored or forgotten', async ({ api, world }) => {
  await initRepository(world)
  // Git gives up on a folder in which a file appears meanwhile, as the index's journal does just after a turn.
  const clean = () => vi.waitFor(() => git(world, 'clean', '-xfd'), 20_000)
  const { conversationId } = await api.send({ message: 'precious' })
  await clean()
  expect(await api.get('list')).toMatchObject({ conversations: [], restorable: { conversations: 1 } })
  expect(existsSync(join(world.workspace, '.bridge'))).toBe(false)
  expect((await cli(world, ['list'])).stderr).toContain('codex-bridge restore')

  await api.post('restore', {})
  await api.send({ message: 'again', conversationId })
  expect(world.model.received('again').history).toEqual(['precious', 'Echo: precious', 'again'])

  await clean()
  expect((await cli(world, ['forget'])).stdout).toBe('Erased 1 conversation.\n')
  expect(await api.get('list')).toMatchObject({ conversations: [], restorable: null })
})

test('pruning removes old raw logs, and the conversation stays whole', async ({ api, world }) => {
  const { conversationId } = await api.send({ message: 'hello' })
  const before = await api.turns(conversationId)
  const logs = () => readdirSync(join(world.workspace, '.bridge/logs'))
  await cli(world, ['prune'])
  expect(logs()).toHaveLength(2)
  expect(JSON.parse((await cli(world, ['prune', '--days', '0', '--json'])).stdout).files).toBe(2)
  expect([logs(), await api.turns(conversationId)]).toEqual([[], before])
})
