// When the index catches up without being asked. It runs in this thread, on a clock that the tests move.

import { readdirSync, rmSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { FreshIndex } from '../../lib/store/index/fresh-index.ts'
import { needsUnix } from '../../scripted/platform.ts'
import { openStore } from './support.ts'

async function openIndex() {
  const { layout, path } = openStore()
  layout.prepare()
  const reported: string[] = []
  const index = new FreshIndex(layout, { changed: ({ turns }) => reported.push(...turns), caughtUp() {} })
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => {
    index.close()
    vi.useRealTimers()
  })
  await index.query(() => {})
  return { index, reported, path, entries: () => readdirSync(layout.root) }
}

/** Moves the clock, and gives a refresh that fell due the turns of the event loop that it needs. */
async function pass(ms: number) {
  vi.advanceTimersByTime(ms)
  for (let turn = 0; turn < 10; turn++) await setImmediate()
}

test('a change is indexed and reported without a question', async () => {
  const { index, reported } = await openIndex()
  index.touch('turns', ['m-1'])
  await pass(50)
  expect(reported).toEqual(['m-1'])
})

test.for(['index.sqlite', 'running', 'inbox'])(
  'a refresh that falls due once a removal has reached %s waits for it to end',
  async (entry) => {
    needsUnix('it needs Unix permissions, or removes files that are open')
    const { index, path, entries } = await openIndex()
    index.touch('turns', ['m-1'])
    for (const name of ['.gitignore', entry]) rmSync(path(name), { recursive: true })
    const left = entries()

    await pass(50)
    expect(entries()).toEqual(left)
    // The removal went no further, so the store is mended.
    await pass(1000)
    expect(entries()).toEqual(expect.arrayContaining(['.gitignore', 'index.sqlite']))
  },
)
