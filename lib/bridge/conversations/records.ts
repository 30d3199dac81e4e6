/** Lists, reads and files conversations. */
import { BridgeError } from '../../contract/errors.ts'
import type { ListRequest, ReadRequest } from '../../contract/requests.ts'
import type { ListResponse, ReadResponse } from '../../contract/responses.ts'
import type { ConversationRecord } from '../../store/files/records.ts'
import type { Image } from '../../store/store.ts'
import { defaultsOf, placeOf } from '../inspect/status.ts'
import { refuseForeignTurns } from '../turn/control.ts'
import { recover } from '../turn/recovery.ts'
import type { Workspace } from '../workspace.ts'
import { readTimeline } from './timeline.ts'

export async function list(workspace: Workspace, request: ListRequest): Promise<ListResponse> {
  await recover(workspace)
  const page = await workspace.store.list(request)
  return { ...placeOf(workspace), defaults: defaultsOf(workspace.bridge.options), ...page }
}

export async function read(workspace: Workspace, request: ReadRequest): Promise<ReadResponse> {
  await recover(workspace)
  const conversation = await workspace.conversation(request.id)
  const { turns, nextBefore, span } = await workspace.store.readPage(conversation.id, request)
  const page = { ...conversation, turns, nextBefore }
  return request.timeline ? { ...page, codexTimeline: await readTimeline(workspace, conversation, span) } : page
}

export function image(workspace: Workspace, name: string): Image {
  return workspace.store.readImage(name)
}

export async function edit(
  workspace: Workspace,
  id: string,
  changes: Partial<ConversationRecord>,
): Promise<{ ok: true; conversationId: string }> {
  return workspace.exclusively('edit', async () => {
    const { id: conversationId, createdAt } = await workspace.conversation(id)
    await workspace.store.editConversation(conversationId, changes, createdAt)
    return { ok: true, conversationId }
  })
}

/** Removes our records. Codex's thread stays. */
export async function remove(workspace: Workspace, id: string): Promise<{ ok: true; conversationId: string }> {
  const { id: conversationId } = await workspace.conversation(id)
  const refuseUnfinished = async (): Promise<void> => {
    await refuseForeignTurns(workspace, conversationId)
    if (workspace.runs(conversationId).length === 0) return
    throw new BridgeError('turn_held', 'The conversation has a turn under way. Stop it first.')
  }
  await refuseUnfinished()
  await workspace.inOrder(conversationId, async () => {
    await refuseUnfinished()
    await workspace.exclusively('edit', () => workspace.store.removeConversation(conversationId))
  })
  return { ok: true, conversationId }
}
