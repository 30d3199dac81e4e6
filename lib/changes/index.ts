/** Snapshots, diffs, undo and worktrees: all that knows git. It knows nothing of Codex or of the store. */
import { cp, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { ChangeSummary, ChangesResponse, MergeResponse } from '../contract/changes.ts'
import { logged } from '../system/log.ts'
import { Git } from './git/git.ts'
import { type PruneLimits, prune } from './prune.ts'
import {
  type Context,
  type Folder,
  findFolder,
  ifMissing,
  remove,
  turnDirectory,
  undoFile,
  writeState,
} from './state.ts'
import { type Begun, beginTurn, finishTurn, type TurnPlace, type Watched } from './turns.ts'
import { listEverUndone, type Notice, UndoHistory } from './undo/history.ts'
import { type Direction, turnAround } from './undo/undo.ts'
import { type RecordedTurn, showTurn, showTurns } from './views.ts'
import { Worktree } from './worktree/worktrees.ts'
import { type Writer, Writers } from './writers.ts'

export { describeGaps, neverHadSnapshot } from './gaps.ts'
export type { Begun, Direction, Notice, RecordedTurn, TurnPlace, Worktree, Writer }

const PRUNE_EVERY_MS = 3_600_000

export interface ChangesOptions extends Pick<Context, 'stateDirectory' | 'locks' | 'hosts'> {
  readonly env: NodeJS.ProcessEnv
}

export class Changes {
  readonly #context: Context
  readonly #writers: Writers
  #pruning: Promise<void> | undefined

  constructor({ stateDirectory, locks, hosts, env }: ChangesOptions) {
    const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir()
    this.#context = { stateDirectory, locks, hosts, home, git: new Git(env) }
    this.#writers = new Writers(this.#context)
  }

  /** Takes the snapshot before a turn can write. It never throws, and `finish` must follow. */
  begin(turn: Watched & { readonly conversationId: string }): Promise<Begun> {
    return beginTurn(this.#context, this.#writers, turn)
  }

  /**
   * Takes the snapshot after a turn, in the process that began it or, after a crash, in another. It never throws, and
   * a repeat gives the same answer. `undefined` for a turn that never began.
   */
  async finish(turn: Watched): Promise<ChangeSummary | undefined> {
    const summary = await finishTurn(this.#context, this.#writers, turn)
    this.#pruning ??= this.#pruneIfDue()
      .catch(logged('Old snapshots could not be removed'))
      .finally(() => {
        this.#pruning = undefined
      })
    return summary
  }

  showTurn(directory: string, turn: RecordedTurn, path?: string): Promise<ChangesResponse> {
    return this.#inFolder(directory, (folder) => showTurn(this.#context, folder, turn, path))
  }

  /** All that `turns`, oldest first, changed together. */
  showTurns(directory: string, turns: readonly RecordedTurn[], path?: string): Promise<ChangesResponse> {
    return this.#inFolder(directory, (folder) => showTurns(this.#context, folder, turns, path))
  }

  /** Undoes or redoes a turn. Files that are already that way are left out of the answer. */
  async turnAround(
    direction: Direction,
    { directory, turnId }: TurnPlace,
    paths?: readonly string[],
  ): Promise<MergeResponse> {
    const { path } = await findFolder(this.#context, directory)
    return this.#writers.excluding([path], () =>
      this.#inFolder(path, (folder) => turnAround(this.#context, folder, turnId, direction, paths)),
    )
  }

  /** What was undone or redone in these turns, that the model has not been told. It runs no git. */
  async listUntold(directory: string, listTurnIds: () => Promise<string[]>): Promise<Notice[]> {
    const notices: Notice[] = []
    for (const turnId of await listEverUndone(await findFolder(this.#context, directory), listTurnIds)) {
      const history = await this.#inFolder(directory, (folder) => UndoHistory.open(folder, turnId))
      notices.push({ turnId, ...history.listUntold() })
    }
    return notices.filter(({ undone, redone }) => undone.length + redone.length > 0)
  }

  async markTold(directory: string, notices: readonly Notice[]): Promise<void> {
    for (const notice of notices) {
      await this.#inFolder(directory, async (folder) => {
        const history = await UndoHistory.open(folder, notice.turnId)
        history.noteTold(notice)
        await history.save()
      })
    }
  }

  /** Notes that DSH's agent may be writing in `directory`, a real path. The turns that run there will say so. */
  noteAgent(directory: string): void {
    this.#writers.noteAgent(directory)
  }

  /** The conversation's worktree, which need not exist. */
  async worktree(workspace: string, conversationId: string): Promise<Worktree> {
    return new Worktree(this.#context, this.#writers, (await findFolder(this.#context, workspace)).path, conversationId)
  }

  /** Gives a fork's copy of a turn a snapshot of its own, if the turn still has one. */
  async copyTurn(from: TurnPlace, to: TurnPlace): Promise<void> {
    const target = await findFolder(this.#context, to.directory)
    await this.#inFolder(from.directory, async ({ state }) => {
      for (const locate of [turnDirectory, undoFile]) {
        await cp(locate(state, from.turnId), locate(target.state, to.turnId), { recursive: true }).catch(
          ifMissing(undefined),
        )
      }
    })
  }

  /** Removes the snapshots of these turns. */
  forget(directory: string, turnIds: readonly string[]): Promise<void> {
    return this.#inFolder(directory, async ({ state }) => {
      for (const turnId of turnIds)
        await Promise.all([turnDirectory(state, turnId), undoFile(state, turnId)].map(remove))
    })
  }

  /** `finish` does this by itself, at most once an hour. */
  prune(limits?: PruneLimits): Promise<void> {
    return prune(this.#context, limits)
  }

  /** Waits for the work that goes on in the background. */
  async close(): Promise<void> {
    await this.#pruning
  }

  async #pruneIfDue(): Promise<void> {
    const stamp = join(this.#context.stateDirectory, 'pruned')
    const last = await stat(stamp).catch(ifMissing(undefined))
    if (last && Date.now() - last.mtimeMs < PRUNE_EVERY_MS) return
    await writeState(stamp, null)
    // With no stamp, these are the first snapshots.
    if (last) await this.prune()
  }

  async #inFolder<T>(directory: string, work: (folder: Folder) => Promise<T>): Promise<T> {
    const folder = await findFolder(this.#context, directory)
    return this.#context.locks.holding(folder.state, () => work(folder))
  }
}
