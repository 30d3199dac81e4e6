// How far the check of ignored files goes.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Disk } from '../../lib/changes/disk.ts'
import { ALWAYS_CHECKED, checkOmitted } from '../../lib/changes/snapshot/omitted.ts'
import { usePlace } from './support.ts'

test('a huge ignored folder is unchecked after a short turn, and checked whole after a long one', async () => {
  const place = usePlace()
  place.write({ 'deps/0': '' })
  for (let at = 1; at <= ALWAYS_CHECKED; at++) fs.writeFileSync(join(place.root, `deps/${at}`), '')
  const since = Date.now()
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const checkAfter = (turnMs) => {
    vi.setSystemTime(since + turnMs)
    return checkOmitted(new Disk(place.root), new Map([['deps', 'ignored']]), since)
  }
  expect(await checkAfter(0)).toEqual([{ reason: 'unchecked', paths: ['deps'] }])
  expect(await checkAfter(60_000)).toEqual([])
})
