/** Lists, reads, changes and deletes conversations. */
import { BridgeError } from '../../contract/errors.ts'
import type { ListRequest, ReadRequest } from '../../contract/requests.ts'
import type { EditResponse, ListResponse, ReadResponse } from '../../contract/responses.ts'
import type { ConversationRecord } from '../../store/store.ts'
import { removeChanges } from '../changes/place.ts'
import { describeDefaults, describePaths } from '../inspect/status.ts'
import { type Recovering, recover, refuseForeignTurns } from '../turn/recovery.ts'
import { exclusively, joinQueue, type Locking, type Needs, withTicket } from '../workspace.ts'
import { readTimeline } from './timeline.ts'
import { unlinkVersions } from './versions.ts'

export async function list(workspace: Needs<Recovering | 'options'>, request: ListRequest): Promise<ListResponse> {
  await recover(workspace)
  const page = await workspace.store.list(request)
  return { ...describePaths(workspace), defaults: describeDefaults(workspace.options), ...page }
}

export async function read(workspace: Needs<Recovering>, request: ReadRequest): Promise<ReadResponse> {
  await recover(workspace)
  const conversation = await workspace.store.conversation(request.id)
  const { turns, nextBefore, span } = await workspace.store.readPage(conversation.id, request)
  const page = { ...conversation, turns, nextBefore }
  return request.timeline ? { ...page, codexTimeline: await readTimeline(workspace, conversation, span) } : page
}

export function edit(
  workspace: Needs<Locking>,
  id: string,
  changes: Partial<ConversationRecord>,
): Promise<EditResponse> {
  return exclusively(workspace, 'edit', async () => {
    const { id: conversationId, createdAt } = await workspace.store.conversation(id)
    await workspace.store.editConversation(conversationId, changes, createdAt)
    return { ok: true, conversationId }
  })
}

/** Removes our records, snapshots and worktree. Codex's thread stays. */
export async function remove(workspace: Needs<Recovering>, id: string): Promise<EditResponse> {
  const { path, store, turns } = workspace
  const { id: conversationId } = await store.conversation(id)
  // Turns are accepted under the same lock, so a send comes wholly before this or finds no conversation.
  const whenNoTurnIsUnfinished = <T>(work: () => T | Promise<T>): Promise<T> =>
    exclusively(workspace, 'edit', async () => {
      if (turns.inConversation(path, conversationId).length > 0) {
        throw new BridgeError('turn_held', 'The conversation has a turn under way. Stop it first.')
      }
      refuseForeignTurns(await recover(workspace), conversationId)
      return work()
    })
  // A fork or a promotion may be ahead in the conversation's queue.
  const ticket = await whenNoTurnIsUnfinished(() => joinQueue(workspace, conversationId))
  const removeAll = async (): Promise<void> => {
    const turnIds = (await store.digests(conversationId)).map((turn) => turn.id)
    await removeChanges(workspace, conversationId, turnIds)
    const conversation = await store.conversation(conversationId)
    await store.removeConversation(conversationId)
    await unlinkVersions(store, conversation)
  }
  await withTicket(workspace, ticket, () => whenNoTurnIsUnfinished(removeAll))
  return { ok: true, conversationId }
}
