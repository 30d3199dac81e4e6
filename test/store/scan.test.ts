// Large stores: what is answered before every file has been looked at. The index runs in this thread.
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { OpenStore } from '../../lib/store/open-store.ts'
import { aTurn, openStore, type TestStore, thread } from './support.ts'

const looks = vi.hoisted(() => ({ count: 0 }))
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>()
  const lstatSync = (path, options) => {
    looks.count++
    return fs.lstatSync(path, options)
  }
  return { ...fs, lstatSync }
})

const PAGE = { archived: false, limit: 2 }
/** One a day, from 2020 on. */
const stamp = (at: number) =>
  `${new Date(Date.UTC(2020, 0, 1 + at)).toISOString().slice(0, 10).replaceAll('-', '')}-120000-a`

function putTurn(store: TestStore, at: number, conversationId = `c-${stamp(at)}`) {
  const id = `m-${stamp(at)}`
  const { meta } = aTurn(conversationId, '', '', { id, threadId: thread(at) })
  const created_at = new Date(Date.UTC(2020, 0, 1 + at, 12)).toISOString()
  store.put(`inbox/${id}.json`, { ...meta, created_at, formatVersion: 1, items: [] })
  store.put(`outbox/${id}.prompt.md`, `question ${at}`)
}

function largeStore(turns: number) {
  const store = openStore()
  store.layout.prepare()
  for (let at = 0; at < turns; at++) putTurn(store, at)
  return store
}

/** As a new process would. */
function start({ root }: TestStore) {
  const open = new OpenStore({ root, stateDirectory: undefined }, () => {})
  onTestFinished(() => open.close())
  return open
}

async function indexedStore() {
  const store = largeStore(600)
  const first = start(store)
  await first.updateCopy()
  await first.close()
  return store
}

const titles = async (open: OpenStore, request: any = PAGE) =>
  (await open.list(request)).conversations.map((c) => c.title)

test('a first page looks at its own files only, and shows what was added, removed or edited meanwhile', async () => {
  const store = await indexedStore()
  putTurn(store, 600)
  for (const kind of ['prompt', 'meta'] as const) rmSync(store.layout.file(kind, `m-${stamp(599)}`))
  store.put(`outbox/m-${stamp(598)}.prompt.md`, 'edited')
  looks.count = 0
  expect(await titles(start(store))).toEqual(['question 600', 'edited'])
  // A full scan looks at three files or more for each of the 600 turns.
  expect(looks.count).toBeLessThan(1500)
})

test('first pages, one process after another, come to an edit far down the list', async () => {
  const store = await indexedStore()
  const path = `inbox/m-${stamp(300)}.json`
  store.put(path, { ...JSON.parse(readFileSync(join(store.root, path), 'utf8')), created_at: '2030-01-01T00:00:00Z' })
  // No process lives long enough for its full scan.
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const newest: string[] = []
  for (let run = 0; run < 3; run++) {
    const open = start(store)
    newest.push((await titles(open))[0])
    await open.close()
  }
  expect(newest).toEqual(['question 599', 'question 300', 'question 300'])
})

test('an edit far down the list is found by a search, by a read, and by itself', async () => {
  const store = await indexedStore()
  const uses = {
    swordfish: async (open) => expect(await titles(open, { ...PAGE, q: 'swordfish' })).toEqual(['swordfish']),
    marlin: async (open) => expect(await open.find(`c-${stamp(3)}`)).toMatchObject({ title: 'marlin' }),
    tuna: (open) => expect.poll(() => open.findAll([`c-${stamp(3)}`])).toMatchObject([{ title: 'tuna' }]),
  }
  for (const [text, use] of Object.entries(uses)) {
    store.put(`outbox/m-${stamp(3)}.prompt.md`, text)
    const open = start(store)
    await use(open)
    await open.close()
  }
})

test('during the first indexing the newest come first, with progress, and a send does not wait for the rest', async () => {
  const store = largeStore(2000)
  putTurn(store, 2000, `c-${stamp(0)}`)
  const open = start(store)
  await open.unfinished([])
  // The page has waited long enough.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 5000 })
  onTestFinished(() => void vi.useRealTimers())
  expect(await open.find(`c-${stamp(0)}`)).toMatchObject({ threadId: thread(2000) })
  expect((await open.page(`c-${stamp(1999)}`)).turns).toHaveLength(1)
  const { conversations, indexing } = await open.list(PAGE)
  expect(conversations.map(({ id }) => id)).toEqual([`c-${stamp(0)}`, `c-${stamp(1999)}`])
  expect(indexing).toEqual({ done: expect.toSatisfy((done) => done > 0 && done < 1000), total: 2001 })

  // These may not give a part.
  const [{ turns }, found] = await Promise.all([open.page(`c-${stamp(0)}`), open.list({ ...PAGE, q: 'question 1000' })])
  expect(turns).toHaveLength(2)
  expect(found).toMatchObject({ conversations: [{ title: 'question 1000' }], indexing: null })
  expect(await titles(open)).toEqual(['question 0', 'question 1999'])
})
