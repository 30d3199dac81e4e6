// What must work on Windows. `npm run test:windows` runs it.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { addFile, gate, say } from '../../scripted/model.ts'
import { hasGit, isRunning, open, runInCmd, until } from './support.ts'

const UNCONFINED = { sandbox: 'danger-full-access' }

/** Scripts a command that never ends. Returns a function that waits for its process's id. */
function scriptEndlessCommand(world) {
  const file = join(world.workspace, 'pid')
  writeFileSync(
    join(world.workspace, 'endless.cjs'),
    "require('fs').writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)",
  )
  writeFileSync(join(world.workspace, 'endless.cmd'), `@"${process.execPath}" endless.cjs\r\n`)
  world.model.script('endless', runInCmd('endless.cmd'), gate().wait)
  return () => until('the command runs', () => existsSync(file) && Number(readFileSync(file, 'utf8')))
}

for (const engine of ['exec', 'live']) {
  describe(`the ${engine} engine`, () => {
    test('keeps a conversation in Chinese, with the facts of each turn', async (t) => {
      const { api, world } = await open(t, { engine })
      const { conversationId } = await api.post('send', { message: '你好 "%PATH%"', model: 'gpt-5.5' })
      const second = await api.post('send', { message: 'again', conversationId })
      assert.deepEqual(world.model.received('again').history, ['你好 "%PATH%"', 'Echo: 你好 "%PATH%"', 'again'])
      assert.partialDeepStrictEqual(second, { actualModel: 'gpt-5.5', usage: { output_tokens: 10 } })
    })

    test('runs a command and a patch, and names the file with a forward slash', async (t) => {
      const { api, world } = await open(t, { engine, ...UNCONFINED })
      world.model.script('work', runInCmd('echo hello'), addFile('笔记/a.txt', 'line'), say('Done'))
      const { conversationId, changedFiles } = await api.post('send', { message: 'work' })
      const { turns } = await api.get('read', { id: conversationId, timeline: 0 })
      assert.match(turns[0].items.find(({ type }) => type === 'command').output, /hello/)
      assert.partialDeepStrictEqual(changedFiles, [{ path: '笔记/a.txt', kind: 'add' }])
    })

    test("Stop ends the turn's command", async (t) => {
      const { api, world } = await open(t, { engine, ...UNCONFINED })
      const started = scriptEndlessCommand(world)
      const { conversationId, turnId } = await api.post('send', { message: 'endless', wait: false })
      const pid = await started()
      assert.deepEqual((await api.post('cancel', { conversationId })).cancelledTurnIds, [turnId])
      await until('the command has ended', () => !isRunning(pid))
    })

    test('refuses write access before any quota is spent, while the sandbox is not set up', async (t) => {
      const { api, world } = await open(t, { engine })
      const { body } = await api.tryPost('send', { message: 'write', sandbox: 'workspace-write' })
      assert.equal(body.reason, 'sandbox_not_ready')
      assert.deepEqual(world.model.requests, [])
    })
  })
}

describe('the command line', () => {
  test('sends from UTF-16 input, searches, promotes and forks', async (t) => {
    const { cli, world } = await open(t)
    const sent = await cli(['send', '--json', '-'], Buffer.from('\uFEFF缓存为什么慢', 'utf16le'))
    const { conversationId } = JSON.parse(sent.stdout)
    assert.match((await cli(['list', '缓存'])).stdout, new RegExp(conversationId))
    assert.equal((await cli(['promote', conversationId])).exitCode, 0)
    const fork = (await cli(['fork', conversationId])).stdout.trim()
    assert.equal((await cli(['send', '--resume', fork, 'more'])).stdout, 'Echo: more\n')
    assert.equal(world.model.received('more').history.length, 3)
  })

  test('ends a turn at its timeout', async (t) => {
    const { cli, world } = await open(t)
    world.model.script('slow', gate().wait)
    assert.equal((await cli(['send', '--timeout', '5', 'slow'])).exitCode, 124)
  })

  test('that is killed leaves an interrupted turn, no command, and a conversation that goes on', async (t) => {
    const { api, cli, world } = await open(t)
    const started = scriptEndlessCommand(world)
    const killed = cli(['send', '--sandbox', UNCONFINED.sandbox, 'endless'])
    const pid = await started()
    killed.child.kill()
    await killed
    const [{ id, state }] = (await api.get('list')).conversations
    assert.equal(state, 'interrupted')
    await until('the command has ended', () => !isRunning(pid))
    const again = await api.post('send', { message: 'again', conversationId: id, sandbox: 'read-only' })
    assert.equal(again.reply, 'Echo: again')
  })

  test('queues behind another process, in order', async (t) => {
    const { api, cli, world } = await open(t)
    const held = gate()
    world.model.script('one', say(held.wait, 'first'))
    const { conversationId: id } = await api.post('send', { message: 'one', wait: false })
    const two = cli(['send', '--resume', id, 'two'])
    await until('it is queued', async () => (await api.get('read', { id, timeline: 0 })).turns.length === 2)
    const three = api.post('send', { message: 'three', conversationId: id })
    held.open()
    await Promise.all([two, three])
    assert.deepEqual(
      world.model.requests.map(({ prompt }) => prompt),
      ['one', 'two', 'three'],
    )
  })
})

describe('the store', () => {
  test('renames, deletes, and comes back from its second copy', async (t) => {
    const { api, cli, world } = await open(t)
    const send = async (message) => JSON.parse((await cli(['send', '--json', message])).stdout).conversationId
    const [kept, deleted] = [await send('kept'), await send('deleted')]
    rmSync(join(world.workspace, '.bridge'), { recursive: true })
    assert.equal((await api.get('list')).restorable.conversations, 2)
    await api.post('restore', {})
    await api.post('rename', { conversationId: kept, title: '新名字' })
    await api.post('delete', { conversationId: deleted })
    assert.deepEqual(
      (await api.get('list')).conversations.map(({ title }) => title),
      ['新名字'],
    )
  })
})

describe('snapshots', () => {
  async function edit(t) {
    const { api, world } = await open(t, UNCONFINED)
    const file = join(world.workspace, 'a.txt')
    writeFileSync(file, 'one\r\n')
    world.model.script('edit', runInCmd('echo two>>a.txt'), say('Done'))
    const { conversationId, turnId } = await api.post('send', { message: 'edit' })
    return { api, file, turn: { conversationId, turnId } }
  }

  test('undo gives back the bytes', { skip: !hasGit && 'there is no Git for Windows here' }, async (t) => {
    const { api, file, turn } = await edit(t)
    assert.deepEqual((await api.post('undo', turn)).done, ['a.txt'])
    assert.equal(readFileSync(file, 'utf8'), 'one\r\n')
  })

  test('without git the turn runs, and says what is unknown', { skip: hasGit && 'git is installed' }, async (t) => {
    const { api, file, turn } = await edit(t)
    assert.equal(readFileSync(file, 'utf8'), 'one\r\ntwo\r\n')
    assert.partialDeepStrictEqual(await api.get('changes', turn), { complete: false, gaps: [{ reason: 'no_git' }] })
  })
})
