/** Which conversation a request names, and which thread a conversation is on. */
import { BridgeError } from '../../contract/errors.ts'
import type { Address } from '../../contract/requests.ts'
import type { Conversation } from '../../contract/responses.ts'
import { newId } from '../../store/store.ts'
import { exclusively, type Locking, type Needs } from '../workspace.ts'

/** Rejects to keep a thread from being adopted. */
type AdoptionCheck = (thread: Pick<Conversation, 'model' | 'reasoning'>) => Promise<unknown>

/** The conversation that exists at an address. With both ids, they must agree. */
export async function findByAddress({ store }: Needs<'store'>, address: Address): Promise<Conversation> {
  const { conversationId, threadId } = address
  const id = conversationId ?? threadId
  if (id === undefined) throw new BridgeError('invalid', 'Give "conversationId" or "threadId".')
  const conversation = await store.conversation(id)
  if (threadId === undefined || [conversation.threadId, ...conversation.earlierThreadIds].includes(threadId)) {
    return conversation
  }
  const message = `Conversation ${conversation.id} is not on thread ${threadId}. Give only one of the two.`
  throw new BridgeError('invalid', message)
}

/** The conversation on a thread, which is made when there is none. */
export async function adopt(
  workspace: Needs<Locking | 'codex'>,
  threadId: string,
  check?: AdoptionCheck,
): Promise<Conversation> {
  const { store, codex } = workspace
  const find = async (): Promise<Conversation | undefined> => (await store.findConversations([threadId]))[0]
  const create = async (): Promise<Conversation> => {
    const thread = await codex.threads.readForAdoption(threadId)
    await check?.(thread)
    const now = Date.now()
    const id = newId('c', now)
    await store.editConversation(id, { ...thread, threadId }, now)
    return store.conversation(id)
  }
  return (await find()) ?? exclusively(workspace, 'adopt', async () => (await find()) ?? create())
}

/** Puts a conversation on a fork of its thread. The earlier thread's id still leads to it. */
export async function moveThread(workspace: Needs<Locking>, from: Conversation, threadId: string): Promise<void> {
  const earlierThreadIds = [...from.earlierThreadIds, requireThread(from)]
  await exclusively(workspace, 'edit', () =>
    workspace.store.editConversation(from.id, { threadId, earlierThreadIds }, from.createdAt),
  )
}

export function requireThread({ id, threadId }: Conversation): string {
  if (threadId !== null) return threadId
  throw new BridgeError('thread_gone', `Conversation ${id} has no known Codex thread to go on from. Start a new chat.`)
}
