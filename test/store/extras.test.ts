// What is kept beside a turn's record: text from Codex, generated images, request ids, and an open approval.
import { existsSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { aTurn, openStore } from './support.ts'

test('the text of turns made in Codex is found, replaced by id, and not written again', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'Hello'), [])
  const second = { id: 't2', at: 2, text: '数据库\nmarlin' }
  await store.saveExternalText('c-1', [{ id: 't1', at: 1, text: 'swordfish' }, second])
  expect(await store.ids({ q: 'swordfish 数据 hello' })).toEqual(['c-1'])

  await store.saveExternalText('c-1', [{ id: 't1', at: 1, text: 'tuna' }])
  expect(await store.ids({ q: 'swordfish' })).toEqual([])
  expect(await store.ids({ q: 'tuna marlin' })).toEqual(['c-1'])
  const { ino } = statSync(store.layout.file('external', 'c-1'))
  await store.saveExternalText('c-1', [second])
  expect(statSync(store.layout.file('external', 'c-1')).ino).toBe(ino)
})

test('text that arrives while its conversation is deleted is not kept', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'Hello'), [])
  await Promise.all([store.saveExternalText('c-1', [{ id: 't', at: 1, text: 'x' }]), store.removeConversation('c-1')])
  expect(existsSync(store.layout.file('external', 'c-1'))).toBe(false)
})

test('images added at the same time each get a name, and are read back', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'Draw', '', { id: 'm-1', state: 'running' }), [])
  const images = [1, 2].map((byte) => ({ format: 'png', bytes: new Uint8Array([byte]) }))
  const names = await Promise.all(images.map((image) => store.addImage('m-1', image)))
  expect(names.map((name) => store.readImage(name))).toEqual(images)
})

test('a request id finds its turn, and never the copy that a fork made', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-2', 'Hello', 'OK', { requestId: 'r-1', copiedFrom: 'm-1' }), [])
  await store.addTurn(aTurn('c-1', 'Hello', 'OK', { requestId: 'r-1', id: 'm-1' }), [])
  expect(await store.findRequest('r-1')).toMatchObject({ id: 'm-1', prompt: 'Hello' })
  expect(await store.findRequest('r-2')).toBeUndefined()
  await store.removeConversation('c-1')
  expect(await store.findRequest('r-1')).toBeUndefined()
})

test('a conversation is waiting only while the turn that waits is running', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'Go', '', { state: 'interrupted', waiting: true }), [])
  await store.addTurn(aTurn('c-2', 'Go', '', { state: 'running' }), [])
  await store.addTurn(aTurn('c-3', 'Go', '', { state: 'running', waiting: true }), [])
  expect((await store.rows()).map(({ waiting }) => waiting)).toEqual([true, false, false])
})

test('a call id finds the newest turn that the call sent', async () => {
  const store = openStore()
  for (const prompt of ['first', 'second']) await store.addTurn(aTurn('c-1', prompt, 'OK', { callId: 'call' }), [])
  expect(await store.findCall('call')).toMatchObject({ prompt: 'second' })
  expect(await store.findCall('other')).toBeUndefined()
})

test("a conversation has its latest mode and speed, its first turn's worktree, and its versions", async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'Plain'), [])
  const metas = [{ worktree: true, mode: 'plan', fast: true }, { fast: false }, {}] as const
  for (const meta of metas) await store.addTurn(aTurn('c-2', 'Go', 'OK', meta), [])
  expect(await store.conversation('c-2')).toMatchObject({ mode: 'plan', fast: false, worktree: true })
  const plain = await store.conversation('c-1')
  expect(['mode', 'fast', 'worktree', 'versions'].filter((key) => key in plain)).toEqual([])

  const changes = { worktree: true, versions: [{ turnIndex: 0, conversationIds: ['c-1', 'c-2'], current: 0 }] }
  await store.editConversation('c-1', changes, 0)
  expect(await store.conversation('c-1')).toMatchObject(changes)
})

test('a turn with no words is read back whole, and is named after what was sent', async () => {
  const store = openStore()
  const image = { format: 'png', bytes: new Uint8Array([1]) }
  const turn = aTurn('c-1', '', 'A dot', { id: 'm-1', images: ['m-1.image-1.png'] })
  await store.addTurn(turn, [image])
  await store.saveTurn(turn)
  await store.addTurn(aTurn('c-2', '', 'OK', { material: [{ kind: 'file', name: '笔记.md', text: 'x' }] }), [])
  expect(await store.turns('c-1')).toEqual([turn])
  expect((await store.rows()).map(({ title }) => title)).toEqual(['笔记.md', 'Image'])
})
