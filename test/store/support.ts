// A store in a directory of its own, and the records that the tests put in it.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { onTestFinished } from 'vitest'
import { buildTurn, type TurnMeta, UNKNOWN_META } from '../../lib/contract/turn.ts'
import { Layout, newId } from '../../lib/store/files/layout.ts'
import { Readers, Store, storeRoot } from '../../lib/store/store.ts'
import { Hosts } from '../../lib/system/hosts.ts'
import { onLog } from '../../lib/system/log.ts'
import { ROOT } from '../../scripted/codex-home.ts'

/** The conversations of `.bridge-sample/`. */
export const SAMPLE = {
  renamed: 'c-20261210-091502-5d1f7a30',
  promoted: 'c-20261209-140311-b7e2046c',
  archived: 'c-20261201-173045-90c3fa58',
  handoff: 'c-20261118-102233-a41c',
  threadInJson: 'm-20261103-201544-e5a1',
  threadInLog: 'm-20261102-154820-2b9f',
  noReply: 'm-20261101-110907-d36c',
}

export const thread = (n: number) => `00000000-0000-7000-8000-${String(n).padStart(12, '0')}`

let clock = Date.UTC(2027, 0)

/** A finished turn, later than every one before it. */
export function aTurn(conversationId: string, prompt: string, reply = 'OK', meta: Partial<TurnMeta> = {}) {
  clock += 1000
  const created_at = new Date(clock).toISOString()
  return buildTurn({
    prompt,
    reply,
    meta: { ...UNKNOWN_META, id: newId('m', clock), conversationId, state: 'done', created_at, ...meta },
  })
}

const workers = new Set<Readers>()

export function temporaryDirectory() {
  const dir = mkdtempSync(join(tmpdir(), 'bridge-store-'))
  onTestFinished(async () => {
    // A worker may still be writing there.
    for (const readers of workers) await readers.close()
    workers.clear()
    rmSync(dir, { recursive: true, force: true })
  })
  return dir
}

const states = new Map<string, string>()

/** All of a test's processes share one state directory for a workspace. */
function stateFor(workspace: string) {
  if (!states.has(workspace)) states.set(workspace, temporaryDirectory())
  return states.get(workspace) as string
}

/** A worker thread of its own: what another process, or a restarted one, would have. */
export function newReaders(limits = {}) {
  const readers = new Readers(limits)
  workers.add(readers)
  onTestFinished(() => readers.close())
  return readers
}

export function openStore(workspace = temporaryDirectory(), readers = newReaders(), state = stateFor(workspace)) {
  const store = new Store(workspace, readers, state)
  const layout = new Layout(store.root)
  const path = (name: string) => join(store.root, name)
  const rows = async (request = {}) => (await store.list({ archived: false, ...request })).conversations
  return Object.assign(store, {
    workspace,
    readers,
    state,
    layout,
    path,
    rows,
    ids: async (request = {}) => (await rows(request)).map(({ id }) => id),
    turns: async (id: string) => (await store.readPage(id)).turns,
    /** Writes a file as another tool would. */
    put(name: string, content: string | Buffer | object) {
      mkdirSync(dirname(path(name)), { recursive: true })
      const raw = typeof content === 'string' || Buffer.isBuffer(content)
      writeFileSync(path(name), raw ? content : JSON.stringify(content))
    },
  })
}
export type TestStore = ReturnType<typeof openStore>

export function openSample() {
  const workspace = temporaryDirectory()
  cpSync(join(ROOT, '.bridge-sample'), storeRoot(workspace), { recursive: true })
  return openStore(workspace)
}

/** Every regular file below `dir`, with its bytes. It starts again if work in the background renames one meanwhile. */
export function filesIn(dir: string): Record<string, string> {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = files.map(({ parentPath, name }) => join(parentPath, name))
  try {
    return Object.fromEntries(paths.map((path) => [relative(dir, path), readFileSync(path, 'latin1')]))
  } catch (error) {
    if (error.code === 'ENOENT') return filesIn(dir)
    throw error
  }
}

/** All that the index can tell about a store. */
export async function viewOf(store: TestStore, queries: string[]) {
  const conversations = [...(await store.rows()), ...(await store.rows({ archived: true }))]
  const threads = conversations.flatMap(({ threadId, earlierThreadIds }) => [threadId ?? [], earlierThreadIds].flat())
  return {
    conversations,
    digests: await Promise.all(conversations.map(({ id }) => store.digests(id))),
    owners: (await store.findConversations(threads)).map((conversation) => conversation?.id),
    unfinished: (await store.unfinishedTurns([])).map(({ id }) => id).sort(),
    found: await Promise.all(queries.map((q) => store.ids({ q }))),
  }
}

/** A running turn of a host that lives. `finish` ends it with the reply "Done". */
export async function startTurn(store: TestStore) {
  const host = new Hosts(store.state)
  host.register()
  const turn = aTurn('c-running', 'Go', '', { state: 'running', host: host.id })
  await store.addTurn(turn, [])
  const log = store.openLog(turn.id)
  onTestFinished(() => host.close())
  const finish = () => {
    log.close()
    return store.saveTurn({ ...turn, state: 'done', reply: 'Done', meta: { ...turn.meta, state: 'done' } })
  }
  return { turn, log, host, finish }
}

/** What goes to the log from now on. */
export function logLines() {
  const lines: string[] = []
  onTestFinished(onLog((line) => lines.push(line)))
  return lines
}
