// The worker closes the stores that nobody uses. The tests read /proc, so they need Linux.

import { readdirSync, readlinkSync } from 'node:fs'
import { beforeEach, describe, expect, test } from 'vitest'
import { needsLinux } from '../../scripted/platform.ts'
import { aTurn, newReaders, openStore, type TestStore, temporaryDirectory } from './support.ts'

function isOpen({ layout }: TestStore) {
  return readdirSync('/proc/self/fd').some((fd) => {
    try {
      return readlinkSync(`/proc/self/fd/${fd}`) === layout.index
    } catch {
      return false // It was closed meanwhile.
    }
  })
}

async function useStores(count: number, limits: object, before = (_store: TestStore, _at: number) => {}) {
  const readers = newReaders(limits)
  const stores = Array.from({ length: count }, () => openStore(temporaryDirectory(), readers))
  for (const [at, store] of stores.entries()) {
    before(store, at)
    await store.addTurn(aTurn('c-1', 'Hello'), [])
    await store.rows()
  }
  return stores
}

describe('an idle store', () => {
  beforeEach(() => needsLinux('it finds open files in /proc'))

  test('is closed when too many are open, the least recently used first, and opens again', async () => {
    const stores = await useStores(5, { maxIdle: 2 })
    await expect.poll(() => stores.map(isOpen)).toEqual([false, false, false, true, true])
    expect(await stores[0].ids()).toEqual(['c-1'])
  })

  test('is closed after a time, but not while someone listens to it', async () => {
    let stopListening = () => {}
    const stores = await useStores(2, { idleMs: 1 }, (store, at) => {
      if (at === 0) stopListening = store.onChange(() => {})
    })
    await expect.poll(() => stores.map(isOpen)).toEqual([true, false])
    stopListening()
    await expect.poll(() => stores.map(isOpen)).toEqual([false, false])
  })

  test('is never closed under a question', async () => {
    const [store] = await useStores(1, { maxIdle: 0 })
    for (let at = 0; at < 600; at++) store.put(`outbox/m-${at}.prompt.md`, 'Hello')
    const [rows] = await Promise.all([store.rows(), store.readTurns([]), store.updateIndex()])
    expect(rows).toHaveLength(601)
  })
})
