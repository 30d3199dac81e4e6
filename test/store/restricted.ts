// Run as a process of its own, under limits that the test runner could not live with. Prints what each step gave.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Readers, Store } from '../../lib/store/store.ts'

const NOBODY = 65534
const [workspace, turnJson, account] = process.argv.slice(2)
const turn = JSON.parse(turnJson)
const readers = new Readers()

// No permission stops root. The worker is loaded first, since the checkout may be closed to other users.
if (account === 'unprivileged' && process.getuid?.() === 0) {
  const empty = mkdtempSync(join(tmpdir(), 'bridge-store-'))
  await new Store(empty, readers).list({ archived: false })
  rmSync(empty, { recursive: true })
  process.setuid?.(NOBODY)
}

const store = new Store(workspace, readers)
const outcome = async (work: () => unknown) => {
  try {
    return await work()
  } catch (error) {
    return error
  }
}
const results = {
  add: await outcome(() => store.addTurn(turn, [])),
  edit: await outcome(() => store.editConversation(turn.meta.conversationId, { title: turn.prompt }, 0)),
  search: await outcome(() => store.list({ archived: false, q: 'flaky' })),
}
console.log(JSON.stringify(results))
await readers.close()
