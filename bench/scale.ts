/** Large stores against ones a tenth of their size: first indexing, everyday requests, search, and the command line. */
import { existsSync, mkdirSync, mkdtempSync, rmSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { Readers, Store } from '../lib/store/store.ts'
import { stateDirectory } from '../lib/system/state-directory.ts'
import { type Api, apiAt } from '../scripted/api.ts'
import { ROOT } from '../scripted/codex-home.ts'
import { addWorkspace } from '../scripts/add-workspace.ts'
import { type Figure, interleave, ms, ratio, type Sample, timed } from './measure.ts'
import { conversationId, QUERIES, writeStore } from './records.ts'
import type { Rig, Row } from './rig.ts'

const TURNS_EACH = 10
const PAGE = 30
const MEMORY_DISK = '/dev/shm'
const STORES_BYTES = 4e9

interface Indexed {
  readonly api: Api
  readonly indexingMs: number
  /** The first page, and a whole turn sent after it, while the indexing goes on. */
  readonly firstPageMs: number
  readonly firstTurnMs: number
  readonly heldMs: number
  /** A conversation on a thread that Codex knows. */
  readonly continued: string
}

/** On a disk, the small store stays in the page cache and the large one may not, which would compare cache with disk. */
function placeForStores({ world }: Rig): string {
  const space = existsSync(MEMORY_DISK) ? statfsSync(MEMORY_DISK) : undefined
  return space && space.bavail * space.bsize > STORES_BYTES ? MEMORY_DISK : world.dir
}

/** Waits for the store's second copy, whose making would otherwise be charged to what is measured next. */
async function settle({ world }: Rig, workspace: string): Promise<void> {
  const readers = new Readers()
  await new Store(workspace, readers, stateDirectory(world.env)).updateCopy().finally(() => readers.close())
}

async function indexed(rig: Rig, directory: string, conversations: number): Promise<Indexed> {
  const path = join(directory, String(conversations))
  mkdirSync(path)
  await addWorkspace(rig.origin, path)
  const api = apiAt(rig.origin, { workspace: path })
  await writeStore(path, Array(conversations).fill(TURNS_EACH))
  const times = { indexingMs: 0, firstPageMs: 0, firstTurnMs: 0 }
  let continued = ''
  const { heldMs } = await rig.probe(async () => {
    // A search waits for the whole index.
    const indexing = timed(() => api.get('list', { q: 'nowhere' }))()
    times.firstPageMs = await timed(async () => {
      const [newest] = (await api.get('list', { limit: PAGE })).conversations
      if (newest?.id !== conversationId(conversations - 1)) throw new Error('The page does not begin with the newest.')
    })()
    times.firstTurnMs = await timed(async () => {
      continued = (await api.post('send', { message: 'Hello' })).conversationId
    })()
    times.indexingMs = await indexing
  })
  await settle(rig, path)
  return { api, ...times, heldMs, continued }
}

async function search({ api }: Indexed): Promise<Figure> {
  const sides = QUERIES.map((q) => [q, timed(() => api.get('list', { q, limit: PAGE }))] as const)
  const medians = Object.entries(await interleave(5, Object.fromEntries(sides)))
  const [q, value] = medians.reduce((slowest, each) => (each[1] > slowest[1] ? each : slowest))
  const detail = `the slowest of ${QUERIES.length} queries, \`${q}\``
  return { work: 'Search at 10,000 conversations', value, atMost: 50, unit: 'ms', detail }
}

function whileIndexing(name: string, value: number, { indexingMs }: Indexed): Figure {
  const work = `${name} while 100,000 turns are first indexed`
  return { work, value, atMost: 2000, unit: 'ms', detail: `the indexing took ${ms(indexingMs)}` }
}

async function compareCommandLines(rig: Rig, directory: string): Promise<Figure> {
  const prepare = async (turns: number): Promise<Sample> => {
    const cwd = join(directory, `cli-${turns}`)
    mkdirSync(cwd)
    await writeStore(cwd, Array(turns / TURNS_EACH).fill(TURNS_EACH))
    await settle(rig, cwd)
    const args = [join(ROOT, 'dist/cli/main.js'), 'list', '--limit', '20']
    return timed(() => execa(process.execPath, args, { cwd, env: rig.world.env, extendEnv: false }))
  }
  const times = await interleave(11, { large: await prepare(30_000), small: await prepare(3000) })
  return ratio('`codex-bridge list --limit 20` at 30,000 turns, against 3,000', times.large, times.small, 1.3)
}

async function compareStores(rig: Rig, directory: string): Promise<Figure[]> {
  // Starts the worker thread, which is no part of indexing.
  await rig.api.get('list')
  const small = await indexed(rig, directory, 1000)
  const large = await indexed(rig, directory, 10_000)
  const compare = async (name: string, rounds: number, work: (store: Indexed) => Promise<unknown>): Promise<Figure> => {
    const times = await interleave(rounds, { large: timed(() => work(large)), small: timed(() => work(small)) })
    return ratio(`${name} at 10,000 conversations, against 1,000`, times.large, times.small, 1.5)
  }
  const id = conversationId(500)
  return [
    await compare('First page of `/list`', 41, ({ api }) => api.get('list', { limit: PAGE })),
    await compare('`/read`', 41, ({ api }) => api.get('read', { id, limit: PAGE, timeline: 0 })),
    await compare('`/send`', 11, ({ api, continued }) =>
      api.post('send', { message: 'Hi', conversationId: continued }),
    ),
    await search(large),
    whileIndexing('First page of `/list`', large.firstPageMs, large),
    whileIndexing('A whole turn', large.firstTurnMs, large),
    {
      ...ratio('First indexing per turn at 10,000, against 1,000', large.indexingMs / 10, small.indexingMs, 1.5),
      detail: `${ms(large.indexingMs)} and ${ms(small.indexingMs)} in all, ${directory.startsWith(MEMORY_DISK) ? 'in memory' : 'on disk'}`,
    },
    {
      work: "Longest hold of DSH's event loop in first indexing",
      value: Math.max(small.heldMs, large.heldMs),
      atMost: 50,
      unit: 'ms',
      detail: 'over both stores',
    },
    await compareCommandLines(rig, directory),
  ]
}

export const scale: Row = (rig) => {
  const directory = mkdtempSync(join(placeForStores(rig), 'bridge-bench-'))
  return compareStores(rig, directory).finally(() => rmSync(directory, { recursive: true, maxRetries: 5 }))
}
