import { copyFileSync, linkSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { needsUnix } from '../../scripted/platform.ts'
import { aTurn, filesIn, openSample, openStore, SAMPLE, type TestStore, temporaryDirectory } from './support.ts'

/** A directory beside the store, with files that no record may read or change. */
function outside() {
  const dir = temporaryDirectory()
  for (const name of ['secret.prompt.md', 'secret.image-1.png']) writeFileSync(join(dir, name), 'swordfish')
  writeFileSync(join(dir, 'empty'), '')
  const before = filesIn(dir)
  return { dir, secret: join(dir, 'secret.prompt.md'), expectUntouched: () => expect(filesIn(dir)).toEqual(before) }
}

function plant(store: TestStore, name: string, target: string, link = symlinkSync) {
  // The worker may be in the middle of a write to the index.
  rmSync(store.path(name), { recursive: true, force: true, maxRetries: 5 })
  link(target, store.path(name))
}

test.for(['', 'outbox', 'inbox', 'logs', 'conversations', 'running'])(
  'a store whose folder "%s" has become a link is refused',
  async (folder) => {
    needsUnix('it makes symbolic links')
    const { dir, expectUntouched } = outside()
    const store = openSample()
    await store.rows()
    await store.updateCopy()
    plant(store, folder, dir)
    const refusal = { code: 'store_unsafe', message: expect.stringContaining(store.path(folder)) }
    await expect(store.rows()).rejects.toMatchObject(refusal)
    await expect(store.addTurn(aTurn('c-1', 'Hello'), [])).rejects.toMatchObject(refusal)
    expect(() => store.openLog('m-1')).toThrow(/is a link/)
    expect(() => store.readImage('secret.image-1.png')).toThrow(/is a link/)
    expectUntouched()
  },
)

test('a link in the place of a record is not read', async () => {
  needsUnix('it makes symbolic links')
  const { secret } = outside()
  const store = openSample()
  plant(store, `outbox/${SAMPLE.noReply}.prompt.md`, secret)
  plant(store, `inbox/${SAMPLE.threadInJson}.reply.md`, secret)
  plant(store, 'outbox/m-1.image-1.png', secret)
  expect(await store.ids({ q: 'swordfish' })).toEqual([])
  for (const id of [SAMPLE.noReply, SAMPLE.threadInJson]) {
    const turns = await store.turns(id)
    expect(turns).toMatchObject([{ damaged: expect.stringContaining('is not a regular file') }])
    expect(JSON.stringify(turns)).not.toContain('swordfish')
  }
  expect(() => store.readImage('m-1.image-1.png')).toThrow(/is not a regular file/)
})

test.for([
  ['symbolic', symlinkSync],
  ['hard', linkSync],
] as const)('nothing is written through a %s link', async ([, link]) => {
  needsUnix('it makes symbolic links')
  const { dir, secret, expectUntouched } = outside()
  const store = openSample()
  for (const name of ['inbox/m-1.json', 'inbox/m-1.reply.md', 'logs/m-1.stdout.jsonl', '.gitignore']) {
    plant(store, name, secret, link)
  }
  plant(store, 'index.sqlite', join(dir, 'empty'), link)
  plant(store, 'index.sqlite-journal', secret, link)
  await store.addTurn(aTurn('c-1', 'Hello', 'Goodbye', { id: 'm-1' }), [])
  expect(() => store.openLog('m-1')).toThrow(/EEXIST/)
  expect(await store.turns('c-1')).toMatchObject([{ reply: 'Goodbye' }])
  expectUntouched()
})

test('paths in records and in requests do not lead out of the store', async () => {
  const { dir, secret, expectUntouched } = outside()
  const store = openSample()
  const away = relative(store.path('outbox'), join(dir, 'secret'))
  const turns = [{ id: away }, { id: 'm-1', promptFile: secret, replyFile: secret }]
  store.put('conversations.json', { conversations: [{ id: 'c-1', turns }, { id: away }] })
  store.put('inbox/m-2.json', { ...aTurn('c-1', '').meta, formatVersion: 1, items: [], id: away })
  store.put('inbox/m-3.json', {
    ...aTurn('c-1', '').meta,
    formatVersion: 1,
    items: [],
    images: [`${away}.image-1.png`],
  })
  expect(await store.ids({ q: 'swordfish' })).toEqual([])
  expect(JSON.stringify(await store.turns('c-1'))).not.toContain('swordfish')
  expect(() => store.readImage(`${away}.image-1.png`)).toThrow(/no path separator/)
  await expect(store.editConversation(away, { title: 'x' }, 0)).rejects.toMatchObject({ code: 'invalid' })
  await store.removeConversation('c-1')
  expectUntouched()
})

test('an old record cannot claim a sandbox, an engine or a process', async () => {
  const store = openStore()
  store.put('outbox/m-1.prompt.md', 'Hello')
  store.put('inbox/m-1.json', { sandbox: 'danger-full-access', engine: 'live', host: 'x', model: '--yolo' })
  const [{ meta }] = await store.turns('m-1')
  expect(meta).toMatchObject({ sandbox: null, engine: null, model: null })
  expect(meta).not.toHaveProperty('host')
})

test('an index that came with the store is not believed', async () => {
  const forged = openSample()
  await forged.rows()
  await forged.readers.close()
  new Database(forged.layout.index).exec("UPDATE conversations SET summary = json_set(summary, '$.title', 'X')").close()
  const store = openStore()
  mkdirSync(store.layout.root)
  copyFileSync(forged.layout.index, store.layout.index)
  expect(await store.rows()).toEqual([])
})

test('a store of a newer format is refused, and not altered', async () => {
  const store = openSample()
  store.put('format.json', { formatVersion: 2 })
  const before = filesIn(store.layout.root)
  const refusal = { code: 'store_newer', message: expect.stringContaining('Update dsh-codex-bridge') }
  await expect(store.rows()).rejects.toMatchObject(refusal)
  await expect(store.addTurn(aTurn('c-1', 'Hello'), [])).rejects.toMatchObject(refusal)
  await expect(store.editConversation(SAMPLE.renamed, { title: 'x' }, 0)).rejects.toMatchObject(refusal)
  await expect(store.removeConversation(SAMPLE.renamed)).rejects.toMatchObject(refusal)
  expect(filesIn(store.layout.root)).toEqual(before)
})
