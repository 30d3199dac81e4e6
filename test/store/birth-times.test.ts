// Some file systems, as under Wine, give a file a new birth time at every look. The index runs in this thread.

import { mkdirSync, rmSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { FreshIndex } from '../../lib/store/index/fresh-index.ts'
import { needsUnix } from '../../scripted/platform.ts'
import { openSample, type TestStore } from './support.ts'

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>()
  let looks = 0
  const lstatSync = (path, options) => {
    const stats = fs.lstatSync(path, options)
    return stats && Object.assign(stats, { birthtimeMs: ++looks })
  }
  return { ...fs, lstatSync }
})

function openIndex({ layout }: TestStore) {
  const index = new FreshIndex(layout, { changed() {}, caughtUp() {} })
  onTestFinished(() => index.close())
  return index
}

test('queries end, and share an index that the next start keeps', async () => {
  const store = openSample()
  const first = openIndex(store)
  const idOfIndex = ({ indexer }) => indexer.index.id
  const ids = await Promise.all([first.query(idOfIndex), first.query(idOfIndex), first.query(idOfIndex)])
  first.close()
  expect(new Set([...ids, await openIndex(store).query(idOfIndex)]).size).toBe(1)
})

test('a folder that is replaced is watched again', async () => {
  needsUnix('it needs Unix permissions, or removes files that are open')
  const store = openSample()
  const index = openIndex(store)
  await index.query(() => {})
  rmSync(store.path('outbox'), { recursive: true })
  mkdirSync(store.path('outbox'))
  await index.query(() => {})
  store.put('outbox/m-1.prompt.md', 'Hello')
  expect(await index.query(({ indexer }) => indexer.index.turn('m-1'))).toMatchObject({ title: 'Hello' })
})
