// A goal makes Codex start turns by itself. None of them may run unseen, or take in a message.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { addFile, gate, refuse, run, say, USAGE } from '../../scripted/model.ts'
import { completeGoal, setGoal } from '../../scripted/steps.ts'
import { test } from '../support/fixtures.ts'
import { running } from '../support/processes.ts'
import { ENGINES, inCodexApp, stepsOf, untilState } from './support.ts'

const writing = { engine: 'live', sandbox: 'workspace-write' }
const readGoal = (world, threadId) =>
  inCodexApp(world, async ({ request }) => (await request('thread/goal/get', { threadId })).goal)

test("on Live, a goal's further work is part of the turn that set it", async ({ api, world }) => {
  const steps = [setGoal('Tidy up'), say('Begun.'), addFile('later.txt', 'x'), completeGoal, say('All tidy.')]
  world.model.script('tidy', ...steps)
  const result = await api.send({ message: 'tidy', ...writing })
  expect(result).toMatchObject({
    reply: 'All tidy.',
    changedFiles: [{ path: 'later.txt', kind: 'add' }],
    usage: { total_tokens: steps.length * USAGE.total_tokens },
  })
  const { turns, codexTimeline } = await api.get('read', { id: result.conversationId })
  expect(turns[0].items).toContainEqual({ type: 'goal', id: 'goal', objective: 'Tidy up', state: 'complete' })
  expect(codexTimeline.messages.at(-1)).toMatchObject({ text: 'All tidy.', external: false })
})

test("a steer reaches a goal's later turn, and Stop ends the work and pauses the goal", async ({ api, world }) => {
  const [second, third] = [gate(), gate()]
  world.model.script('tidy', setGoal('Tidy up'), say('Begun.'), say(second.wait, 'More.'))
  world.model.script('faster', say(third.wait))
  const { conversationId } = await api.send({ message: 'tidy', ...writing, wait: false })
  await second.reached
  expect(await api.post('steer', { conversationId, message: 'faster' })).toMatchObject({ steered: true })
  second.open()
  await third.reached
  await api.post('cancel', { conversationId })

  const { state, meta } = await api.lastTurn(conversationId)
  expect(state).toBe('cancelled')
  expect(await stepsOf(api, conversationId, 'goal')).toMatchObject([{ state: 'paused' }])
  expect(running(world, 'app-server')).toEqual([])
  expect(await readGoal(world, meta.threadId)).toMatchObject({ status: 'paused' })
})

test("a read-only message that is sent during a goal's work waits, and cannot write", async ({ api, world }) => {
  const held = gate()
  world.model.script('tidy', setGoal('Tidy up'), say('Begun.'), (output) =>
    held.wait().then(() => completeGoal(output)),
  )
  world.model.script('only look', run('touch written'))
  const { conversationId } = await api.send({ message: 'tidy', ...writing, wait: false })
  await held.reached
  await api.send({ message: 'only look', conversationId, sandbox: 'read-only', wait: false })
  held.open()
  await untilState(api, conversationId)
  expect((await api.lastTurn(conversationId)).meta.actualSandbox).toBe('read-only')
  expect(JSON.stringify(world.model.received('only look').body.input.at(-1))).toMatch(/Read-only file system/)
  expect(existsSync(join(world.workspace, 'written'))).toBe(false)
})

test('a turn that fails leaves no active goal', async ({ api, world }) => {
  world.model.script('tidy', setGoal('Tidy up'), refuse('Broken.'))
  const { body } = await api.tryPost('send', { message: 'tidy', ...writing })
  expect(body.error).toContain('Broken.')
  expect((await readGoal(world, body.threadId)).status).not.toBe('active')
})

test('on exec, a goal is paused when its turn ends, and the turn says so', async ({ api, world }) => {
  world.model.script('tidy', setGoal('Tidy up'), say('Begun.'))
  const result = await api.send({ message: 'tidy' })
  expect(result).toMatchObject({
    reply: 'Begun.',
    actualSandbox: 'read-only',
    usage: { total_tokens: 2 * USAGE.total_tokens },
    warnings: [expect.stringContaining('the goal was paused')],
  })
  expect(await stepsOf(api, result.conversationId, 'goal')).toMatchObject([{ objective: 'Tidy up', state: 'paused' }])
  expect(await readGoal(world, result.threadId)).toMatchObject({ status: 'paused' })
})

/** A thread that the Codex App left in the middle of a goal's work, with write access. */
async function leaveGoalActive(world) {
  const held = gate()
  world.model.script('tidy', setGoal('Tidy up'), say('Begun.'), say(held.wait))
  return inCodexApp(world, async ({ request, runTurn }) => {
    const { thread } = await request('thread/start', { cwd: world.workspace, sandbox: 'workspace-write' })
    await runTurn(thread.id, 'tidy')
    await held.reached
    return thread.id
  })
}

test.for(ENGINES)("on %s, an adopted thread's goal is paused before a message runs", async (engine, { api, world }) => {
  const threadId = await leaveGoalActive(world)
  const before = world.model.requests.length
  world.model.script('only look', run('touch written'), say('Looked.'))
  const result = await api.send({ message: 'only look', threadId, engine, sandbox: 'read-only' })

  expect(result).toMatchObject({ reply: 'Looked.', actualSandbox: 'read-only' })
  expect(world.model.requests.slice(before).map(({ prompt }) => prompt)).toEqual(['only look', 'only look'])
  expect(existsSync(join(world.workspace, 'written'))).toBe(false)
  expect(await stepsOf(api, result.conversationId, 'goal')).toMatchObject([{ state: 'paused' }])
})

test('a fork of a thread with a goal has none, and forking starts no work', async ({ api, world }) => {
  const threadId = await leaveGoalActive(world)
  const before = world.model.requests.length
  const fork = await api.post('fork', { threadId })
  expect(await readGoal(world, fork.threadId)).toBeNull()
  expect(world.model.requests).toHaveLength(before)
})
