// Records with items, fields and values that a later release may write.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { aTurn, openStore, type TestStore } from './support.ts'

const stored = (store: TestStore, id: string) => JSON.parse(readFileSync(store.layout.file('meta', id), 'utf8'))

const ITEMS = [
  { type: 'hologram', id: 'a', status: 'failed', beams: [1, 2] },
  { type: 'message', id: 'b', text: 'Hello', mood: 'glad' },
  { type: 'fileChange', id: 'c', status: 'completed', changes: [{ path: 'x', kind: 'add', mode: 420 }] },
  { type: 'fileChange', id: 'd', status: 'paused', changes: [] },
  null,
]

async function laterRecord(fields: object) {
  const store = openStore()
  const turn = aTurn('c-1', 'Hi', 'Hello', { id: 'm-1' })
  await store.addTurn(turn, [])
  const record = { ...stored(store, 'm-1'), ...fields }
  store.put('inbox/m-1.json', record)
  const [read] = await store.turns('c-1')
  expect(read).not.toHaveProperty('damaged')
  return { store, record, read }
}

test('an unknown item is a plain step, and all that is unknown survives a rewrite and a copy', async () => {
  const context = { usedTokens: 1, windowTokens: 2, cachedTokens: 3 }
  const { store, record, read } = await laterRecord({ items: ITEMS, context, colour: { of: 'sky' } })
  expect(read.items).toMatchObject([
    { type: 'tool', id: 'a', name: 'hologram', status: 'failed', detail: expect.stringContaining('"beams":[1,2]') },
    ITEMS[1],
    ITEMS[2],
    { type: 'tool', id: 'd', name: 'fileChange', original: ITEMS[3] },
    { type: 'tool', id: 'unknown-5', name: 'unknown' },
  ])
  await store.saveTurn(read)
  expect(stored(store, 'm-1')).toEqual(record)
  await store.addTurn({ ...read, id: 'm-2', meta: { ...read.meta, id: 'm-2' } }, [])
  expect(stored(store, 'm-2')).toEqual({ ...record, id: 'm-2' })
})

test.for([
  ['engine', 'cloud', null],
  ['sandbox', 'network-only', null],
  ['state', 'paused', 'interrupted'],
  ['errorCode', 'on_fire', undefined],
  ['review', { type: 'pull', number: 7 }, undefined],
] as const)('an unknown %s costs nothing else, and is written back', async ([field, value, shown]) => {
  const { store, record, read } = await laterRecord({ [field]: value })
  expect(read.meta[field]).toBe(shown)
  expect(read.reply).toBe('Hello')
  await store.saveTurn(read)
  expect(stored(store, 'm-1')).toEqual(record)
})

test('an unknown item in a journal is a plain step, and is kept when the turn is closed', async () => {
  const store = openStore()
  await store.addTurn(aTurn('c-1', 'Hi', '', { id: 'm-1', state: 'running' }), [])
  const lines = [{ type: 'item', item: ITEMS[0] }, { type: 'sparkle' }, { type: 'item', item: ITEMS[1] }]
  store.put('running/m-1.jsonl', lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  const [turn] = await store.unfinishedTurns([])
  expect(turn.items).toMatchObject([{ type: 'tool', name: 'hologram' }, { text: 'Hello' }])
  await store.saveTurn({ ...turn, state: 'interrupted', meta: { ...turn.meta, state: 'interrupted' } })
  expect(stored(store, 'm-1').items).toEqual(ITEMS.slice(0, 2))
})
