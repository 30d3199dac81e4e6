import { cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import Database from 'better-sqlite3'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { buildTurn } from '../../lib/contract/turn.ts'
import { storeRoot } from '../../lib/store/store.ts'
import {
  aTurn,
  newReaders,
  openSample,
  openStore,
  type TestStore,
  temporaryDirectory,
  thread,
  viewOf,
} from './support.ts'

const QUERIES = ['flaky', '数据库', '锁', 'alpha', 'be', '中']

const HARMS = {
  deleted: (file: string) => rmSync(file),
  emptied: (file: string) => truncateSync(file),
  'cut in half': (file: string) => truncateSync(file, statSync(file).size / 2),
  'short of its last bytes': (file: string) => truncateSync(file, statSync(file).size - 900),
  garbage: (file: string) => writeFileSync(file, 'not a database '.repeat(999)),
  'garbage after its first page': (file: string) => writeFileSync(file, readFileSync(file).fill('garbage', 4096)),
  'of another schema': (file: string) => new Database(file).exec('DROP TABLE threads').close(),
}

test.for(Object.keys(HARMS))('an index that is %s is rebuilt, with titles, archives and thread moves', async (harm) => {
  const store = openSample()
  const before = await viewOf(store, QUERIES)
  await store.readers.close()
  HARMS[harm](store.layout.index)
  expect(await viewOf(openStore(store.workspace), QUERIES)).toEqual(before)
  const rebuilt = new Database(store.layout.index, { readonly: true })
  expect(rebuilt.pragma('integrity_check', { simple: true })).toBe('ok')
  rebuilt.close()
})

test.for(Object.keys(HARMS))('an index that is %s while in use costs no turn', async (harm) => {
  const store = openSample()
  await store.rows()
  HARMS[harm](store.layout.index)
  await store.addTurn(aTurn('c-new', 'alpha'), [])
  const view = await viewOf(store, QUERIES)
  expect(view.conversations).toHaveLength(8)
  expect(view).toEqual(await viewOf(rebuiltCopy(store), QUERIES))
})

test('what changed while no bridge ran is indexed at the next start', async () => {
  const store = openSample()
  await store.rows()
  await store.readers.close()
  store.put('inbox/m-20261210-092140-17ab03fe.reply.md', 'alpha')
  rmSync(store.path('outbox/m-20261101-110907-d36c.prompt.md'))
  const view = await viewOf(openStore(store.workspace), QUERIES)
  expect(view.conversations).toHaveLength(6)
  expect(view).toEqual(await viewOf(rebuiltCopy(store), QUERIES))
})

function rebuiltCopy(store: TestStore, readers = newReaders()) {
  const workspace = temporaryDirectory()
  cpSync(store.layout.root, storeRoot(workspace), { recursive: true, filter: (path) => !path.includes('index.sqlite') })
  return openStore(workspace, readers)
}

const id = fc.constantFrom('c-1', 'c-2', 'm-old-1')
const oldId = fc.constantFrom('m-old-1', 'm-old-2')
const text = fc.constantFrom('alpha', 'beta', '中文', 'alpha 数据库')
const threadId = fc.integer({ min: 1, max: 3 }).map(thread)
const pick = fc.nat()

/** Each takes the store and the turns recorded so far, then its own arguments. */
const OPERATIONS = {
  async send(store, turns, conversationId, prompt, threadId) {
    const turn = aTurn(conversationId, prompt, '', { state: 'running' })
    turns.push(turn)
    await store.addTurn(turn, [])
    const log = store.openLog(turn.id)
    log.append('journal', JSON.stringify({ type: 'delta', itemId: 'a', text: 'beta' }))
    log.append('stdout', JSON.stringify({ thread_id: threadId }))
    log.close()
  },
  async finish(store, turns, at, reply, threadId) {
    const turn = turns[at % turns.length]
    if (turn) await store.saveTurn(buildTurn({ ...turn, reply, meta: { ...turn.meta, state: 'done', threadId } }))
  },
  damage: (store, turns, at) => store.put(`inbox/${turns[at % turns.length]?.id}.json`, '{'),
  edit: (store, _turns, id, changes) => store.editConversation(id, changes, 5),
  remove: (store, _turns, id) => store.removeConversation(id),
  script(store, _turns, id, prompt, threadId) {
    store.put(`outbox/${id}.prompt.md`, prompt)
    store.put(`inbox/${id}.json`, { created_at: '2026-01-01', threadId })
  },
  handoff: (store, _turns, id, title, turnId) =>
    store.put('conversations.json', { conversations: [{ id, title, turns: [{ id: turnId }] }] }),
  dropIndex: (store) => rmSync(store.layout.index, { force: true }),
  look: (store) => store.rows(),
}

const step = (name: keyof typeof OPERATIONS, ...args: fc.Arbitrary<unknown>[]) =>
  fc.tuple(fc.integer({ min: 0, max: 1 }), fc.constant(name), ...args)

const operation = fc.oneof(
  { weight: 3, arbitrary: step('send', id, text, threadId) },
  { weight: 3, arbitrary: step('look') },
  { weight: 2, arbitrary: step('finish', pick, text, threadId) },
  step('damage', pick),
  step('edit', id, fc.record({ title: text, archived: fc.boolean(), threadId }, { requiredKeys: [] })),
  step('remove', id),
  step('script', oldId, text, threadId),
  step('handoff', id, text, oldId),
  step('dropIndex'),
)

test('any sequence of operations, by two processes, leaves an index that equals a rebuilt one', async () => {
  const readers = [newReaders(), newReaders()]
  await fc.assert(
    fc.asyncProperty(fc.array(operation, { minLength: 1, maxLength: 25, size: 'max' }), async (steps) => {
      const workspace = temporaryDirectory()
      const stores = readers.map((each) => openStore(workspace, each))
      stores[0].layout.prepare()
      const turns = []
      for (const [who, name, ...args] of steps) await (OPERATIONS[name] as any)(stores[who], turns, ...args)
      const rebuilt = await viewOf(rebuiltCopy(stores[0], readers[0]), QUERIES)
      for (const store of stores) expect(await viewOf(store, QUERIES)).toEqual(rebuilt)
    }),
    { seed: 4, numRuns: 40 },
  )
})
