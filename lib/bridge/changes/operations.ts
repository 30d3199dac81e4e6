/** Shows, undoes and redoes what turns changed, and applies or discards a conversation's worktree. */
import { type Direction, describeGaps, neverHadSnapshot, type RecordedTurn } from '../../changes/index.ts'
import type {
  ChangesRequest,
  ChangesResponse,
  DiscardResponse,
  MergeResponse,
  UndoRequest,
} from '../../contract/changes.ts'
import { BridgeError } from '../../contract/errors.ts'
import { isUnfinished, type Turn } from '../../contract/turn.ts'
import { logged } from '../../system/log.ts'
import { edit } from '../conversations/records.ts'
import type { Caller } from '../turn/caller.ts'
import { type Recovering, recover, refuseForeignTurns } from '../turn/recovery.ts'
import { narrowest } from '../turn/settle.ts'
import { exclusively, type Needs } from '../workspace.ts'
import { listPatched } from './patches.ts'
import { findDirectory, placeTurn } from './place.ts'

export async function showChanges(workspace: Needs<Recovering>, request: ChangesRequest): Promise<ChangesResponse> {
  const { path, store, changes } = workspace
  await recover(workspace)
  const { id } = await store.conversation(request.conversationId)
  if (request.turnId !== undefined) {
    const turn = await findTurn(workspace, id, request.turnId)
    return changes.showTurn(await findDirectory(workspace, id), describeTurn(turn), request.path)
  }
  const worktree = await changes.worktree(path, id)
  if ((await worktree.find()) !== undefined) return worktree.show(request.path)
  return changes.showTurns(path, (await store.readPage(id)).turns.map(describeTurn), request.path)
}

export async function turnAround(
  workspace: Needs<Recovering>,
  direction: Direction,
  request: UndoRequest,
): Promise<MergeResponse> {
  await recover(workspace)
  const conversation = await workspace.store.conversation(request.conversationId)
  const turn = await findTurn(workspace, conversation.id, request.turnId)
  if (isUnfinished(turn.state)) throw new BridgeError('turn_held', 'The turn has not ended. Wait for it, or stop it.')
  const couldNotWrite = turn.meta.changes === undefined && describeTurn(turn).summary.complete
  if (couldNotWrite && request.paths === undefined) return { done: [], conflicts: [] }
  const place = await placeTurn(workspace, conversation, turn.id, request.inVersion)
  const answer = await workspace.track(workspace.changes.turnAround(direction, place, request.paths))
  await announce(workspace, conversation.id)
  return answer
}

export async function applyWorktree(
  workspace: Needs<Recovering | 'options'>,
  id: string,
  caller: Caller = {},
): Promise<MergeResponse> {
  if (narrowest(workspace.options.maxSandbox, caller.ceiling) === 'read-only') {
    const limit =
      workspace.options.maxSandbox === 'read-only' ? 'the "maxSandbox" setting' : "the calling DSH session's mode"
    throw new BridgeError('above_ceiling', `To apply a worktree writes to the workspace, and ${limit} is read-only.`)
  }
  // A Codex that a dead host left behind must stop writing first.
  await recover(workspace)
  const { id: conversationId } = await workspace.store.conversation(id)
  const answer = await workspace.track((await workspace.changes.worktree(workspace.path, conversationId)).apply())
  await announce(workspace, conversationId)
  return answer
}

export async function discardWorktree(
  workspace: Needs<Recovering>,
  id: string,
  caller: Caller = {},
): Promise<DiscardResponse> {
  const { path, store, turns, changes } = workspace
  if (caller.ceiling === 'read-only') {
    throw new BridgeError(
      'above_ceiling',
      "To discard a worktree deletes its files, and the calling DSH session's mode is read-only.",
    )
  }
  const { id: conversationId, worktree } = await store.conversation(id)
  // Turns are accepted under the same lock, so none starts in a folder that is being removed.
  const discarded = await exclusively(workspace, 'edit', async () => {
    if (turns.inConversation(path, conversationId).length > 0) {
      throw new BridgeError('turn_held', 'The conversation has a turn under way. Stop it first.')
    }
    refuseForeignTurns(await recover(workspace), conversationId)
    return (await changes.worktree(path, conversationId)).discard()
  })
  if (!discarded && !worktree) throw new BridgeError('not_found', 'This conversation has no worktree.')
  await announce(workspace, conversationId)
  return { conversationId, discarded }
}

/** The newest turn that changed a file. */
export async function findLastChangingTurn(workspace: Needs<Recovering>, id: string): Promise<string> {
  await recover(workspace)
  const { turns } = await workspace.store.readPage((await workspace.store.conversation(id)).id)
  const turn = turns.findLast((turn) => describeTurn(turn).summary.files.length > 0)
  if (turn === undefined)
    throw new BridgeError('not_found', `No turn of conversation ${id} is known to have changed a file.`)
  return turn.id
}

/** A write of its record gives a `conversation` event in every process, at which a page reads the changes again. */
async function announce(workspace: Needs<Recovering>, conversationId: string): Promise<void> {
  await edit(workspace, conversationId, {}).catch(logged('A change of files could not be announced'))
}

async function findTurn({ store }: Needs<'store'>, conversationId: string, turnId: string): Promise<Turn> {
  const [turn] = await store.readTurns([turnId])
  if (turn?.meta.conversationId === conversationId) return turn
  throw new BridgeError('not_found', `Conversation ${conversationId} has no turn ${turnId}.`)
}

/** A turn with no snapshot, such as one that an earlier release ran, is known only by its patches. */
function describeTurn({ id: turnId, state, items, meta }: Turn): RecordedTurn {
  if (meta.changes && !neverHadSnapshot(meta.changes)) return { turnId, summary: meta.changes }
  const files = listPatched(items).map((file) => ({ ...file, added: 0, removed: 0, content: 'unsaved' as const }))
  if (meta.changes) return { turnId, summary: { ...meta.changes, files } }
  const wasAllowed = items.some(
    (item) => item.type === 'approval' && item.decision === 'allowed' && item.ask.kind !== 'question',
  )
  const isConfined = (meta.actualSandbox ?? meta.sandbox) === 'read-only' && !wasAllowed
  const neverRan = meta.compact || (meta.host !== undefined && meta.startedAt === null && !isUnfinished(state))
  if (files.length === 0 && (isConfined || neverRan)) return { turnId, summary: { files, complete: true } }
  return {
    turnId,
    summary: { files, ...describeGaps([{ reason: isUnfinished(state) ? 'unfinished' : 'not_recorded' }]) },
  }
}
