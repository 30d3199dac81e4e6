// A discard that is slow or fails halfway, as when Windows finds a file open in another program.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { usePlace } from './support.ts'

/** What happens, once, before the folder at a path is removed. */
const beforeRemoval = vi.hoisted(() => new Map<string, () => Promise<void>>())

vi.mock('node:fs/promises', async (importOriginal) => {
  const real = await importOriginal<typeof import('node:fs/promises')>()
  const rm = async (path, options) => {
    const interfere = beforeRemoval.get(path)
    beforeRemoval.delete(path)
    await interfere?.()
    return real.rm(path, options)
  }
  return { ...real, rm }
})

test('what a failed discard leaves is no worktree, so its missing files are never applied', async () => {
  const place = usePlace({ a: 'a\n', b: 'b\n' })
  const before = place.picture()
  const worktree = await place.changes.worktree(place.root, 'c')
  const path = await worktree.create()
  beforeRemoval.set(path, async () => {
    fs.rmSync(join(path, 'a'))
    throw new Error('EBUSY')
  })
  await expect(worktree.discard()).rejects.toThrow('EBUSY')
  await expect(worktree.apply()).rejects.toThrow('has no worktree')
  expect(place.picture()).toEqual(before)

  await worktree.discard()
  expect(place.git('worktree', 'list').trim().split('\n')).toHaveLength(1)
  expect(fs.readdirSync(join(place.stateDirectory, 'worktrees'))).toEqual([])
})

test('a turn begins and ends while the files of a worktree are being removed', async () => {
  const place = usePlace({ a: 'a\n' })
  const worktree = await place.changes.worktree(place.root, 'c')
  let kinds: string[] = []
  beforeRemoval.set(await worktree.create(), async () => {
    kinds = (await place.turn({ a: 'A\n' })).kinds
  })
  expect([await worktree.discard(), kinds]).toEqual([true, ['update a']])
})
