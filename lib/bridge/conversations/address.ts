/** Which conversation a request names, and which thread a conversation is on. */
import { readTurnFacts } from '../../codex/threads/rollout.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Address } from '../../contract/requests.ts'
import type { Conversation } from '../../contract/responses.ts'
import { newId } from '../../store/files/layout.ts'
import type { Inherited } from '../turn/settle.ts'
import type { Workspace } from '../workspace.ts'

/** Rejects to keep a thread from being adopted. */
type Veto = (thread: Inherited) => Promise<unknown>

/** `undefined` when the address is empty. */
export async function conversationAt(
  workspace: Workspace,
  address: Address,
  veto?: Veto,
): Promise<Conversation | undefined> {
  const { conversationId, threadId } = address
  if (conversationId === undefined) return threadId === undefined ? undefined : adopt(workspace, threadId, veto)
  const conversation = await workspace.conversation(conversationId)
  if (threadId === undefined || [conversation.threadId, ...conversation.earlierThreadIds].includes(threadId)) {
    return conversation
  }
  throw new BridgeError(
    'invalid',
    `Conversation ${conversation.id} is not on thread ${threadId}. Give only one of the two.`,
  )
}

/** The conversation on a thread, which is made when there is none. */
export async function adopt(workspace: Workspace, threadId: string, veto?: Veto): Promise<Conversation> {
  const { store, bridge } = workspace
  const create = async (): Promise<Conversation> => {
    const { title, file, ...thread } = await bridge.history.thread(threadId)
    // An older Codex does not tell a thread's model.
    const last = thread.model === null ? await readTurnFacts(file ?? undefined, 0) : {}
    const model = thread.model ?? last.actualModel
    const reasoning = thread.reasoning ?? last.actualEffort
    await veto?.({ model, reasoning })
    const now = Date.now()
    const id = newId('c', now)
    await store.editConversation(id, { title, threadId, model, reasoning }, now)
    return workspace.conversation(id)
  }
  const [known] = await store.findConversations([threadId])
  return known ?? workspace.exclusively('adopt', async () => (await store.findConversations([threadId]))[0] ?? create())
}

/** Puts a conversation on a fork of its thread. The earlier thread's id still leads to it. */
export function moveThread(workspace: Workspace, from: Conversation, threadId: string): Promise<void> {
  const earlierThreadIds = [...from.earlierThreadIds, threadOf(from)]
  const edit = (): Promise<void> =>
    workspace.store.editConversation(from.id, { threadId, earlierThreadIds }, from.createdAt)
  return workspace.exclusively('edit', edit)
}

export function threadOf({ id, threadId }: Conversation): string {
  if (threadId !== null) return threadId
  throw new BridgeError('thread_gone', `Conversation ${id} has no known Codex thread to go on from. Start a new chat.`)
}
