// What is done to a thread besides sending it a message.
import { expect } from 'vitest'
import { say, USAGE } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'
import { running } from '../support/processes.ts'
import { ENGINES, inCodexApp } from './support.ts'

const settings = { model: null, reasoning: null, sandbox: 'read-only', isolate: 'off' }
const signal = new AbortController().signal

function runTurn(api, world, engine, more): Promise<any[]> {
  const { codex, path } = api.bridge.workspace(world.workspace)
  const spec = { cwd: path, threadId: null, title: '', prompt: '', settings, images: [], attended: false, ...more }
  return Array.fromAsync(codex.engines.get(engine).run(spec, signal))
}

test.for(ENGINES)(
  'a conversation on %s is compacted by a turn, and goes on from the summary',
  async (engine, { api, world }) => {
    world.model.script('one', say('A long answer.'))
    const { conversationId, threadId } = await api.send({ message: 'one', engine })
    const events = await runTurn(api, world, engine, { threadId, compact: true })
    expect(events.findLast(({ type }) => type === 'progress').progress.item).toMatchObject({
      type: 'compaction',
      status: 'completed',
    })
    expect(events.at(-1).end).toMatchObject({ exitCode: 0, facts: { usage: USAGE, codexTurnId: expect.any(String) } })
    expect(running(world, 'app-server')).toEqual([])
    await api.send({ message: 'two', conversationId })
    expect(world.model.received('two').history).not.toContain('A long answer.')
  },
)

test.for([
  [0, ['other']],
  [1, ['one', 'Echo: one', 'other']],
])('a fork before turn %i has only the turns before it', async ([at, history], { api, world }) => {
  const { conversationId, threadId } = await api.send({ message: 'one' })
  await api.send({ message: 'two', conversationId })
  const beforeCodexTurnId = (await api.turns(conversationId))[at].meta.codexTurnId
  const { codex, path } = api.bridge.workspace(world.workspace)
  const fork = await codex.forkThread({ ...settings, cwd: path, threadId, title: 'Fork', beforeCodexTurnId }, signal)
  await runTurn(api, world, 'exec', { threadId: fork, prompt: 'other' })
  expect(world.model.received('other').history).toEqual(history)
})

test('a thread that Codex lists already is named only when the user chose the title', async ({ api, world }) => {
  const { threadId } = await api.send({ message: 'one', engine: 'live' })
  const { codex, path } = api.bridge.workspace(world.workspace)
  const nameAfter = async (isRenamed) => {
    await codex.revealThread({ ...settings, cwd: path, threadId, title: '新名字', isRenamed }, signal)
    return inCodexApp(world, async ({ request }) => (await request('thread/read', { threadId })).thread.name)
  }
  expect([await nameAfter(false), await nameAfter(true)]).toEqual([null, '新名字'])
})
