/** Which turns can write now, in any of the user's bridge processes. */
import { join } from 'node:path'
import type { Gap } from '../contract/changes.ts'
import { BridgeError } from '../contract/errors.ts'
import { logged } from '../system/log.ts'
import { nameInside } from './names.ts'
import { type Context, hashKey, listDirectory, readState, remove, writeState } from './state.ts'

/** Held while a writer enters, and for the whole of an undo, so that no turn starts in the middle of one. */
const GATE = 'changes:gate'

export interface Writer {
  readonly folder: string
  readonly turnId: string
  readonly conversationId: string
}

type Address = Pick<Writer, 'folder' | 'turnId'>

interface Entry {
  readonly writer: Writer
  /** The process that runs the turn. */
  readonly host: string
  /** Another turn could write in the same place for some of the time. */
  readonly overlapped: boolean
}

const overlaps = (a: string, b: string): boolean => nameInside(a, b) !== undefined || nameInside(b, a) !== undefined

export class Writers {
  readonly #context: Context
  readonly #directory: string
  /** This process's own turns, by their files. */
  readonly #own = new Map<string, { readonly folder: string; sawAgent: boolean }>()

  constructor(context: Context) {
    this.#context = context
    this.#directory = join(context.stateDirectory, 'writers')
  }

  /** Gives the others that are writing in the same place. */
  enter(writer: Writer): Promise<Writer[]> {
    return this.#context.locks.holding(GATE, async () => {
      const others = await this.#listEntries(writer.folder)
      this.#own.set(this.#file(writer), { folder: writer.folder, sawAgent: false })
      for (const entry of [{ writer, host: this.#context.hosts.id }, ...others]) {
        await writeState<Entry>(this.#file(entry.writer), { ...entry, overlapped: others.length > 0 })
      }
      return others.map((entry) => entry.writer)
    })
  }

  /** Under the gate, so that a turn which enters now cannot write this one's file again. */
  async leave(writer: Address): Promise<void> {
    const file = this.#file(writer)
    await this.#context.locks.holding(GATE, () => remove(file)).catch(logged('A writer could not be removed'))
    this.#own.delete(file)
  }

  isOwn(writer: Address): boolean {
    return this.#own.has(this.#file(writer))
  }

  noteAgent(folder: string): void {
    for (const own of this.#own.values()) own.sawAgent ||= overlaps(folder, own.folder)
  }

  /** Who else may have made some of this turn's changes. */
  async listDoubts(writer: Address): Promise<Gap[]> {
    const own = this.#own.get(this.#file(writer))
    if (own === undefined) return [{ reason: 'recovered' }]
    const doubts: Gap[] = own.sawAgent ? [{ reason: 'other_agent' }] : []
    return (await readState<Entry>(this.#file(writer)))?.overlapped ? [{ reason: 'other_turn' }, ...doubts] : doubts
  }

  /** Runs `work` while no turn can write in any of `folders`, or refuses. */
  excluding<T>(folders: readonly string[], work: () => Promise<T>): Promise<T> {
    return this.#context.locks.holding(GATE, async () => {
      const writer = (await Promise.all(folders.map((folder) => this.#listEntries(folder)))).flat()[0]?.writer
      if (writer === undefined) return work()
      const message = `A turn of ${writer.conversationId} can write in ${writer.folder} now. Wait for it, or stop it.`
      throw new BridgeError('turn_held', message)
    })
  }

  #file({ folder, turnId }: Address): string {
    return join(this.#directory, hashKey(`${folder}\0${turnId}`))
  }

  /** The running turns that can write in `folder`, above it or below it. */
  async #listEntries(folder: string): Promise<Entry[]> {
    const { hosts } = this.#context
    const found: Entry[] = []
    for (const name of (await listDirectory(this.#directory)).filter((name) => !name.endsWith('.tmp'))) {
      const file = join(this.#directory, name)
      const entry = await readState<Entry>(file).catch(logged('A writer could not be read'))
      if (entry === undefined) continue
      if (!(entry.host === hosts.id ? this.#own.has(file) : hosts.isAlive(entry.host))) await remove(file)
      else if (overlaps(folder, entry.writer.folder)) found.push(entry)
    }
    return found
  }
}
