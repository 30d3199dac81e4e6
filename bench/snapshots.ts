/** Snapshots of a repository of 50,000 files, against `git status` there. */
import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { execa } from 'execa'
import { Changes } from '../lib/changes/index.ts'
import { Hosts } from '../lib/system/hosts.ts'
import { Locks } from '../lib/system/locks.ts'
import type { World } from '../scripted/world.ts'
import { type Figure, interleave, ratio, timed } from './measure.ts'

const FOLDERS = 1000
const FILES_IN_FOLDER = 50
const ROUNDS = 11

const nameFile = (folder: number, file: number): string => `packages/p${folder % 40}/module-${folder}/file-${file}.ts`

/** Counts a file with two names once. */
function measureMegabytes(directory: string): number {
  const names = readdirSync(directory, { recursive: true, encoding: 'utf8' })
  const sizes = new Map(names.map((name) => lstatSync(join(directory, name))).map(({ ino, size }) => [ino, size]))
  return sizes.values().reduce((sum, size) => sum + size, 0) / 1e6
}

export async function snapshots({ world }: { world: World }): Promise<Figure[]> {
  const { workspace: directory, env } = world
  const git = (args: string[], input = '') => execa('git', args, { cwd: directory, env, extendEnv: false, input })
  const files = Array.from({ length: FOLDERS * FILES_IN_FOLDER }, (_, at) => {
    const text = `export const value = ${at}\n`.repeat(40)
    return `M 644 inline ${nameFile(at % FOLDERS, Math.floor(at / FOLDERS))}\ndata ${text.length}\n${text}`
  })
  await git(['init', '--initial-branch=main'])
  await git(['fast-import'], `commit refs/heads/main\ncommitter <> 0 +0000\ndata 0\n${files.join('')}`)
  await git(['reset', '--hard'])
  // Until the index is newer than the files, `git status` reads them all, which would flatter the ratios.
  await delay(2100)
  await git(['status'])

  const open = (stateDirectory: string) => {
    const hosts = new Hosts(stateDirectory)
    return new Changes({ stateDirectory, hosts, locks: new Locks(stateDirectory, hosts), env })
  }
  const changes = open(join(world.dir, 'kept'))
  let count = 0
  let megabytes = 0
  const nextTurn = () => ({ directory, turnId: `turn-${++count}`, conversationId: 'bench' })
  const edit = (): void => {
    for (let folder = 0; folder < 5; folder++)
      writeFileSync(join(directory, nameFile(folder, count % FILES_IN_FOLDER)), `${count}\n`)
  }
  const finish = async (library: Changes, turn: ReturnType<typeof nextTurn>, expected: number): Promise<void> => {
    const summary = await library.finish(turn)
    if (!summary?.complete || summary.files.length !== expected)
      throw new Error(`The snapshot is wrong: ${JSON.stringify(summary)}`)
  }
  const { status, first, before, after } = await interleave(ROUNDS, {
    status: timed(() => git(['status'])),
    async first() {
      const state = join(world.dir, 'fresh')
      mkdirSync(state)
      const [fresh, turn] = [open(state), nextTurn()]
      const time = await timed(() => fresh.begin(turn))()
      megabytes = measureMegabytes(state)
      await finish(fresh, turn, 0)
      await fresh.close()
      rmSync(state, { recursive: true })
      return time
    },
    async before() {
      const turn = nextTurn()
      edit()
      const time = await timed(() => changes.begin(turn))()
      await finish(changes, turn, 0)
      return time
    },
    async after() {
      const turn = nextTurn()
      await changes.begin(turn)
      edit()
      return timed(() => finish(changes, turn, 5))()
    },
  })
  await changes.close()
  return [
    ratio('The snapshot before a turn, of 50,000 files, against `git status`', before, status, 2),
    ratio('The snapshot after it, with five files changed and counted', after, status, 2),
    ratio('The first snapshot of that repository', first, status, 5),
    { work: 'The space that it takes', value: megabytes, atMost: 10, unit: 'MB', detail: '' },
  ]
}
