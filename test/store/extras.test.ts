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
