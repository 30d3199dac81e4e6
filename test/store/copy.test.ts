// The second copy: what it holds, and what comes back from it.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { imageNames } from '../../lib/store/store.ts'
import { needsUnix } from '../../scripted/platform.ts'
import {
  aTurn,
  filesIn,
  logLines,
  newReaders,
  openSample,
  openStore,
  SAMPLE,
  startTurn,
  type TestStore,
  temporaryDirectory,
  viewOf,
} from './support.ts'

const offer = async (store: TestStore) => (await store.list({ archived: false })).restorable
const vanish = (store: TestStore) => rmSync(store.root, { recursive: true, maxRetries: 5 })
const copied = (store: TestStore) => Object.values(filesIn(store.state)).join('\n')
const delta = (text: string) => JSON.stringify({ type: 'delta', itemId: 'a', text })
const emptyFolder = (store: TestStore, name: string) => {
  for (const file of readdirSync(store.path(name))) rmSync(store.path(`${name}/${file}`), { recursive: true })
}

const REMOVALS = {
  'removed whole': vanish,
  'moved away': (store) => renameSync(store.root, `${store.root}-aside`),
  emptied: (store) => emptyFolder(store, ''),
  'robbed of its inbox': (store) => rmSync(store.path('inbox'), { recursive: true }),
  'robbed of the files in its outbox': (store) => emptyFolder(store, 'outbox'),
}

describe.for(Object.keys(REMOVALS))('a store that is %s', (removal) => {
  test('during a turn is restored for another process that reads, and the journal and log go on whole', async () => {
    const store = openSample()
    await store.updateCopy()
    const before = await store.ids()
    const { turn, log, finish } = await startTurn(store)
    const other = openStore(store.workspace)
    const follower = other.follow(turn.id)
    log.append('journal', delta('one '))
    log.append('stdout', 'first')
    expect(follower.read()).toHaveLength(1)

    REMOVALS[removal](store)
    log.append('journal', delta('two '))
    expect(await other.turns('c-running')).toMatchObject([{ state: 'running', prompt: 'Go', reply: 'one two ' }])
    expect(await other.ids()).toEqual(['c-running', ...before])
    log.append('journal', delta('three'))
    log.append('stdout', 'second')
    expect(await other.turns('c-running')).toMatchObject([{ reply: 'one two three', seq: 3 }])
    expect(follower.read()).toMatchObject([{ text: 'two ' }, { text: 'three' }])

    await finish()
    expect(readFileSync(store.path(`logs/${turn.id}.stdout.jsonl`), 'utf8')).toBe('first\nsecond\n')
    expect(readdirSync(store.path('running'))).toEqual([])
    expect(await offer(store)).toBeNull()
  })

  test("at another time stays so until the user restores it, with the older tools' records", async () => {
    const store = openSample()
    await store.updateCopy()
    const before = await viewOf(store, ['flaky', '缓存'])
    REMOVALS[removal](store)
    const updatedAt = before.conversations[0].updatedAt
    // One of the sample's conversations has only a prompt.
    const conversations = removal.includes('inbox') ? 6 : 7
    await expect.poll(() => offer(store)).toEqual({ conversations, updatedAt })
    expect(await viewOf(store, ['flaky', '缓存'])).not.toEqual(before)

    await store.restore()
    expect(await viewOf(store, ['flaky', '缓存'])).toEqual(before)
    expect(await offer(store)).toBeNull()
  })
})

test('a turn that nobody reads restores the store by itself, and so does its last save', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'Earlier'), [])
  const { turn, log, finish } = await startTurn(store)
  log.append('stdout', 'first')
  vanish(store)
  await expect.poll(() => existsSync(store.path(`logs/${turn.id}.stdout.jsonl`))).toBe(true)
  vanish(store)
  await finish()
  expect(filesIn(store.root)[join('logs', `${turn.id}.stdout.jsonl`)]).toBe('first\n')
  expect(await store.ids()).toEqual(['c-running', 'c-1'])
})

test('a turn whose host has died restores nothing unasked, and comes back with its journal', async () => {
  const store = openStore()
  const { log, host } = await startTurn(store)
  log.append('journal', delta('Half'))
  log.close()
  await host.close()
  vanish(store)
  expect(await store.list({ archived: false })).toMatchObject({ conversations: [], restorable: { conversations: 1 } })
  expect(readdirSync(store.workspace)).toEqual([])
  await store.restore()
  expect(await store.unfinishedTurns([])).toMatchObject([{ reply: 'Half' }])
})

test('what was lost earlier is not restored by a later turn, and is merged with it on request', async () => {
  const store = openStore()
  const images = [{ format: 'png', bytes: new Uint8Array([1, 2, 3]) }]
  const meta = { id: 'm-1', images: imageNames('m-1', images), outputSchema: { type: 'object' } }
  await store.addTurn(aTurn('c-1', 'Look', 'OK', meta), images)
  await store.editConversation('c-1', { title: '看' }, 0)
  vanish(store)
  const { finish } = await startTurn(store)
  vanish(store)
  await finish()
  expect(await store.ids()).toEqual(['c-running'])
  expect(await offer(store)).toMatchObject({ conversations: 1 })

  await store.restore()
  expect(await store.rows()).toMatchObject([{ id: 'c-running' }, { id: 'c-1', title: '看' }])
  expect(store.readImage(meta.images[0])).toEqual(images[0])
  expect(readFileSync(store.filePath('schema', 'm-1'), 'utf8')).toBe('{"type":"object"}')
  vanish(store)
  expect(await offer(store)).toMatchObject({ conversations: 2 })
})

test('a restore that cannot read a file says so, and keeps the copy for another try', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'Ask', 'swordfish', { id: 'm-1' }), [])
  await store.updateCopy()
  vanish(store)
  const names = readdirSync(store.state, { recursive: true, encoding: 'utf8' })
  const reply = join(store.state, `${names.find((name) => name.endsWith('m-1.reply.md'))}`)
  renameSync(reply, join(store.state, 'aside'))
  mkdirSync(reply)
  await expect(store.restore()).rejects.toThrow('m-1.reply.md could not be read')

  rmSync(reply, { recursive: true })
  renameSync(join(store.state, 'aside'), reply)
  expect(await offer(store)).toMatchObject({ conversations: 1 })
  await store.restore()
  expect(await store.turns('c-1')).toMatchObject([{ reply: 'swordfish' }])
})

test('forgetting erases what was lost, and keeps the copy of what is there', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'swordfish'), [])
  vanish(store)
  await store.addTurn(aTurn('c-2', 'marlin'), [])
  await store.forget()
  expect(await offer(store)).toBeNull()
  expect(copied(store)).not.toContain('swordfish')
  expect(copied(store)).toContain('marlin')
})

test.for(['runs', 'does not run'])(
  'a record edited or removed by hand while the bridge %s stays so',
  async (bridge) => {
    let store = openStore()
    const turns = ['swordfish', 'marlin', 'tuna'].map((prompt, at) => aTurn(`c-${at}`, prompt))
    for (const turn of turns) await store.addTurn(turn, [])
    await store.updateCopy()
    if (bridge !== 'runs') await store.readers.close()
    for (const kind of ['prompt', 'meta', 'reply'] as const) rmSync(store.layout.file(kind, turns[0].id))
    writeFileSync(store.layout.file('prompt', turns[1].id), 'salmon')
    if (bridge !== 'runs') store = openStore(store.workspace)
    expect(await offer(store)).toBeNull()
    await expect.poll(() => copied(store)).not.toMatch(/swordfish|marlin/)

    const { finish } = await startTurn(store)
    vanish(store)
    await finish()
    expect((await store.rows()).map(({ title }) => title)).toEqual(['Go', 'tuna', 'salmon'])
  },
)

test('a store gets its copy when it is first opened, and no raw log but one that names a thread', async () => {
  const store = openSample()
  store.put('logs/m-20261210-092140-17ab03fe.stdout.jsonl', 'raw output')
  await store.rows()
  const names = () => Object.keys(filesIn(store.state))
  await expect.poll(() => names().some((name) => name.endsWith('cursor.json'))).toBe(true)
  expect(names().filter((name) => name.includes('.stdout.'))).toEqual([expect.stringContaining(SAMPLE.threadInLog)])
})

test('only the user can read the copy', async () => {
  needsUnix('it needs Unix permissions, or removes files that are open')
  const store = openSample()
  const { finish } = await startTurn(store)
  await store.updateCopy()
  const copies = join(store.state, 'copies')
  const entries = readdirSync(copies, { recursive: true }).map((name) => join(copies, String(name)))
  expect(entries.length).toBeGreaterThan(40)
  expect([copies, ...entries].filter((path) => statSync(path).mode & 0o077)).toEqual([])
  await finish()
})

test('a workspace renamed during a turn is not made again, and has the turn when opened at its new place', async () => {
  const store = openStore()
  const { log, finish } = await startTurn(store)
  const moved = join(temporaryDirectory(), 'moved')
  renameSync(store.workspace, moved)
  log.append('journal', delta('Done'))
  await expect(finish()).rejects.toMatchObject({ code: 'store_failed', message: expect.stringContaining('is gone') })
  await expect(store.addTurn(aTurn('c-2', 'More'), [])).rejects.toMatchObject({ code: 'store_failed' })
  expect(await store.rows()).toEqual([])
  expect(existsSync(store.workspace)).toBe(false)

  const reopened = openStore(moved, newReaders(), store.state)
  expect(await reopened.unfinishedTurns([])).toEqual([])
  expect(await reopened.turns('c-running')).toMatchObject([{ state: 'done', reply: 'Done' }])
  await reopened.removeConversation('c-running')
  expect(copied(store)).not.toContain('Done')
})

test('a copy that cannot be written fails nothing, and is logged from both threads', async () => {
  const lines = logLines()
  const store = openStore()
  writeFileSync(join(store.state, 'copies'), 'not a directory')
  const { finish } = await startTurn(store)
  await finish()
  await store.updateCopy()
  expect(await store.turns('c-running')).toMatchObject([{ reply: 'Done' }])
  expect(lines).toContainEqual(expect.stringMatching(/could not be written: E/))
  expect(lines).toContainEqual(expect.stringMatching(/could not be brought up to date: E/))
  await store.removeConversation('c-running')
})

test('a record with an unusual name is offered, and not restored unasked', async () => {
  const store = openStore()
  const { finish } = await startTurn(store)
  store.put('outbox/settings.prompt.md', 'Planted')
  store.put('inbox/settings.json', {})
  await store.updateCopy()
  vanish(store)
  await finish()
  expect(await store.ids()).toEqual(['c-running'])
  expect(await offer(store)).toMatchObject({ conversations: 1 })
  await store.restore()
  expect(await store.ids()).toContain('settings')
})
