/** A store of 10,000 conversations against one of 1,000: first indexing, everyday requests, and search. */
import { existsSync, mkdirSync, mkdtempSync, rmSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { type Api, apiAt } from '../scripted/api.ts'
import { addWorkspace } from '../scripts/add-workspace.ts'
import { type Figure, interleave, ms, ratio, timed } from './measure.ts'
import { conversationId, QUERIES, writeStore } from './records.ts'
import type { Rig, Row } from './rig.ts'

const TURNS_EACH = 10
const PAGE = 30
const MEMORY_DISK = '/dev/shm'
const STORES_BYTES = 4e9

interface Indexed {
  readonly api: Api
  readonly indexingMs: number
  readonly heldMs: number
  /** A conversation on a thread that Codex knows. */
  readonly continued: string
}

/** On a disk, the small store stays in the page cache and the large one may not, which would compare cache with disk. */
function placeForStores({ world }: Rig): string {
  const space = existsSync(MEMORY_DISK) ? statfsSync(MEMORY_DISK) : undefined
  return space && space.bavail * space.bsize > STORES_BYTES ? MEMORY_DISK : world.dir
}

async function indexed(rig: Rig, directory: string, conversations: number): Promise<Indexed> {
  const path = join(directory, String(conversations))
  mkdirSync(path)
  await addWorkspace(rig.origin, path)
  const api = apiAt(rig.origin, { workspace: path })
  await writeStore(path, Array(conversations).fill(TURNS_EACH))
  const firstList = timed(() => api.get('list', { limit: PAGE }))
  let indexingMs = 0
  const { heldMs } = await rig.probe(async () => {
    indexingMs = await firstList()
  })
  const { conversationId: continued } = await api.post('send', { message: 'Hello' })
  return { api, indexingMs, heldMs, continued }
}

async function search({ api }: Indexed): Promise<Figure> {
  const sides = QUERIES.map((q) => [q, timed(() => api.get('list', { q, limit: PAGE }))] as const)
  const medians = Object.entries(await interleave(5, Object.fromEntries(sides)))
  const [q, value] = medians.reduce((slowest, each) => (each[1] > slowest[1] ? each : slowest))
  const detail = `the slowest of ${QUERIES.length} queries, \`${q}\``
  return { work: 'Search at 10,000 conversations', value, atMost: 50, unit: 'ms', detail }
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
  ]
}

export const scale: Row = (rig) => {
  const directory = mkdtempSync(join(placeForStores(rig), 'bridge-bench-'))
  return compareStores(rig, directory).finally(() => rmSync(directory, { recursive: true, maxRetries: 5 }))
}
