// `git clean -xfd` during a turn of the real Codex.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { gate, run, say, together } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'
import { git, initRepository } from '../support/programs.ts'

describe.for(['exec', 'live'])('on the %s engine', (engine) => {
  test('a clean by Codex costs no conversation, no step and no line of the log', async ({ api, world }) => {
    await initRepository(world)
    const earlier = await api.send({ message: 'earlier' })
    world.model.script('tidy', together(say('Tidying.'), run('git clean -xfd')), say('Tidy.'))
    const { conversationId, turnId } = await api.send({ message: 'tidy', engine, sandbox: 'workspace-write' })

    const { items } = await api.lastTurn(conversationId)
    expect(items).toMatchObject([
      { text: 'Tidying.' },
      { output: expect.stringContaining('Removing .bridge/') },
      { text: 'Tidy.' },
    ])
    expect(await api.turns(earlier.conversationId)).toMatchObject([{ reply: 'Echo: earlier' }])
    const log = readFileSync(join(world.workspace, `.bridge/logs/${turnId}.stdout.jsonl`), 'utf8')
    expect(log).toMatch(/Tidying\..*git clean.*Tidy\./s)
  })

  test('after a clean by the user, Stop still finds the turn', async ({ api, world }) => {
    await initRepository(world)
    const held = gate()
    world.model.script('slow', held.wait)
    const { conversationId, turnId } = await api.send({ message: 'slow', engine, wait: false })
    await held.reached
    await expect.poll(async () => (await api.get('list')).conversations[0].threadId).not.toBeNull()
    await git(world, 'clean', '-xfd')
    expect((await api.post('cancel', { conversationId })).cancelledTurnIds).toEqual([turnId])
    expect(await api.turns(conversationId)).toMatchObject([{ prompt: 'slow', state: 'cancelled' }])

    await git(world, 'clean', '-xfd')
    expect(await api.get('list')).toMatchObject({ conversations: [], restorable: { conversations: 1 } })
    expect(existsSync(join(world.workspace, '.bridge'))).toBe(false)
  })
})
