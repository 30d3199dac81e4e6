import { join } from 'node:path'
import { execa } from 'execa'
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { needsUnix } from '../../scripted/platform.ts'
import { aTurn, filesIn, openSample, SAMPLE, type TestStore } from './support.ts'

const RESTRICTED = join(import.meta.dirname, 'restricted.ts')

const recordsOf = (store: TestStore) =>
  Object.entries(filesIn(store.layout.root)).filter(([name]) => !/^(index\.sqlite|\.gitignore|\.id)/.test(name))

/** Under `limit`, writes must fail with `cause` and leave nothing behind, and the store must still be searched. */
async function expectOnlyWritesFail(store: TestStore, limit: string, account: string, cause: string) {
  const before = recordsOf(store)
  // The JSON and the reply fit in 8 blocks, so the turn fails at its last file.
  const turn = JSON.stringify(aTurn(SAMPLE.renamed, 'long '.repeat(4000)))
  const command = [process.execPath, RESTRICTED, store.workspace, turn, account]
  const { stdout } = await execa('sh', ['-c', `${limit} && exec "$@"`, 'sh', ...command])
  const failure = { code: 'store_failed', error: expect.stringMatching(`${cause}.*has room and that it is writable`) }
  expect(JSON.parse(stdout)).toMatchObject({
    add: failure,
    edit: failure,
    search: { conversations: [{ title: 'Flaky upload test', turnCount: 2 }] },
  })
  expect(recordsOf(store)).toEqual(before)
}

describe.for(['with', 'without'])('%s an index', (index) => {
  beforeEach(() => needsUnix('it uses ulimit and Unix permissions'))

  async function sample() {
    const store = openSample()
    if (index === 'with') await store.rows()
    await store.readers.close()
    return store
  }

  test.for([0, 8])('a disk with room for %i blocks refuses writes whole, and is still read', async (blocks) => {
    const store = await sample()
    await expectOnlyWritesFail(store, `ulimit -f ${blocks}`, 'same', 'EFBIG')
    store.layout.prepare()
    expect(filesIn(store.layout.root)['.gitignore']).toBe('*\n')
  })

  test('a read-only store refuses writes, and is still read', async () => {
    const store = await sample()
    await execa('chmod', ['-R', 'a+rX,a-w', store.workspace])
    onTestFinished(async () => void (await execa('chmod', ['-R', 'u+w', store.workspace])))
    await expectOnlyWritesFail(store, 'true', 'unprivileged', 'EACCES')
  })
})
