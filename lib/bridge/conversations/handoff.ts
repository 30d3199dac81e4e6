/** Moves conversations between the bridge and Codex's own list of threads. */
import { type ForkSpec, forkThread, revealThread } from '../../codex/threads/forks.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Address, ThreadsRequest } from '../../contract/requests.ts'
import type { Conversation, MoveResponse, ThreadsResponse } from '../../contract/responses.ts'
import { isUnfinished, type Turn, turnOf } from '../../contract/turn.ts'
import { newId } from '../../store/files/layout.ts'
import { imageNames } from '../../store/store.ts'
import { recover } from '../turn/recovery.ts'
import type { Workspace } from '../workspace.ts'
import { conversationAt, moveThread, threadOf } from './address.ts'

/** Makes a conversation visible in the Codex App. */
export function promote(workspace: Workspace, address: Address): Promise<MoveResponse> {
  return atRest(workspace, address, async (conversation, spec) => {
    const threadId = await revealThread(workspace.bridge.codex, spec)
    if (threadId !== spec.threadId) await moveThread(workspace, conversation, threadId)
    return { ok: true, conversationId: conversation.id, threadId, previousThreadId: spec.threadId }
  })
}

/** Starts a second conversation with the same history. */
export function fork(workspace: Workspace, address: Address): Promise<MoveResponse> {
  const { store, bridge } = workspace
  return atRest(workspace, address, async ({ id, model, reasoning }, spec) => {
    const title = `${spec.title} (fork)`
    const threadId = await forkThread(bridge.codex, { ...spec, title })
    const now = Date.now()
    const conversationId = newId('c', now)
    await store.editConversation(conversationId, { title, threadId, model, reasoning }, now)
    const { turns } = await store.readPage(id)
    for (const turn of turns)
      if (!isUnfinished(turn.state)) await copyTurn(workspace, turn, { conversationId, threadId })
    return { ok: true, conversationId, threadId, previousThreadId: spec.threadId }
  })
}

export async function listThreads({ bridge, store }: Workspace, request: ThreadsRequest): Promise<ThreadsResponse> {
  const { threads, nextCursor } = await bridge.history.list(request)
  const ours = await store.findConversations(threads.map(({ threadId }) => threadId))
  return { threads: threads.map((thread, at) => ({ ...thread, conversationId: ours[at]?.id ?? null })), nextCursor }
}

/** Does `work` behind the conversation's turns, with its thread given back by the live engine. */
async function atRest(
  workspace: Workspace,
  address: Address,
  work: (conversation: Conversation, spec: ForkSpec) => Promise<MoveResponse>,
): Promise<MoveResponse> {
  const { bridge, path } = workspace
  const named = await conversationAt(workspace, address)
  if (named === undefined) throw new BridgeError('invalid', 'Give "conversationId" or "threadId".')
  return workspace.inOrder(named.id, async () => {
    await recover(workspace)
    const conversation = await workspace.conversation(named.id)
    const { title, model, reasoning } = conversation
    const spec = { workspace: path, threadId: threadOf(conversation), title, model, reasoning }
    return bridge.engines.holding(spec.threadId, () => work(conversation, spec), bridge.signal)
  })
}

/** The copy stands alone, so that deleting either conversation leaves the other whole. */
async function copyTurn(
  { store }: Workspace,
  turn: Turn,
  home: { conversationId: string; threadId: string },
): Promise<void> {
  const id = newId('m', turn.at)
  const { host: _host, callId: _callId, images: names = [], ...meta } = turn.meta
  const images = names.flatMap((name) => {
    try {
      return store.readImage(name)
    } catch {
      return [] // The original has lost it too.
    }
  })
  const copy = {
    ...meta,
    ...home,
    id,
    copiedFrom: turn.id,
    ...(images.length > 0 && { images: imageNames(id, images) }),
  }
  await store.addTurn(turnOf({ meta: copy, prompt: turn.prompt, reply: turn.reply, items: turn.items }), images)
}
