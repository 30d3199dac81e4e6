/** Promotes and forks conversations, and lists Codex's own threads. */
import type { ForkSpec } from '../../codex/index.ts'
import type { Item } from '../../contract/items.ts'
import type { Address, ThreadsRequest } from '../../contract/requests.ts'
import type { Conversation, MoveResponse, ThreadsResponse } from '../../contract/responses.ts'
import { isUnfinished, type Turn, turnOf } from '../../contract/turn.ts'
import { type Image, imageNames, newId, type Store } from '../../store/store.ts'
import { logOnce } from '../../system/log.ts'
import { copySnapshot, findDirectory, forkDirectory, removeChanges } from '../changes/place.ts'
import { isGeneratedImage } from '../turn/images.ts'
import { type Recovering, recover } from '../turn/recovery.ts'
import { joinQueue, type Needs, withTicket } from '../workspace.ts'
import { adopt, findByAddress, moveThread, requireThread } from './address.ts'

/** Makes a conversation visible in the Codex App. */
export function promote(workspace: Needs<Recovering>, address: Address): Promise<MoveResponse> {
  return afterEarlierTurns(workspace, address, async (conversation, spec) => {
    const threadId = await workspace.codex.revealThread(spec, workspace.closing)
    if (threadId !== spec.threadId) await moveThread(workspace, conversation, threadId)
    const inWorktree = spec.cwd !== workspace.path && { cwd: spec.cwd }
    return { ok: true, conversationId: conversation.id, threadId, previousThreadId: spec.threadId, ...inWorktree }
  })
}

/** Starts a second conversation with the same history. */
export function fork(workspace: Needs<Recovering>, address: Address): Promise<MoveResponse> {
  const { store, codex, closing } = workspace
  return afterEarlierTurns(workspace, address, async ({ id, model, reasoning, worktree }, spec) => {
    const title = `${spec.title} (fork)`
    const now = Date.now()
    const conversationId = newId('c', now)
    const cwd = await forkDirectory(workspace, id, conversationId)
    const threadId = await codex.forkThread({ ...spec, cwd, title }, closing).catch(async (error: unknown) => {
      await removeChanges(workspace, conversationId)
      throw error
    })
    await store.editConversation(conversationId, { title, threadId, model, reasoning, worktree }, now)
    for (const turn of (await store.readPage(id)).turns) {
      if (isUnfinished(turn.state)) continue
      await copySnapshot(workspace, turn, await copyTurn(store, turn, { conversationId, threadId }))
    }
    return { ok: true, conversationId, threadId, previousThreadId: spec.threadId }
  })
}

export async function listThreads(
  { codex, store }: Needs<'codex' | 'store'>,
  request: ThreadsRequest,
): Promise<ThreadsResponse> {
  const { threads, nextCursor } = await codex.threads.list(request)
  const ours = await store.findConversations(threads.map(({ threadId }) => threadId))
  return { threads: threads.map((thread, at) => ({ ...thread, conversationId: ours[at]?.id ?? null })), nextCursor }
}

async function afterEarlierTurns(
  workspace: Needs<Recovering>,
  address: Address,
  work: (conversation: Conversation, spec: ForkSpec) => Promise<MoveResponse>,
): Promise<MoveResponse> {
  if (address.threadId && !address.conversationId) await adopt(workspace, address.threadId)
  const { id } = await findByAddress(workspace, address)
  return withTicket(workspace, joinQueue(workspace, id), async () => {
    await recover(workspace)
    const conversation = await workspace.store.conversation(id)
    const { title, model, reasoning } = conversation
    const cwd = await findDirectory(workspace, id)
    return work(conversation, { cwd, threadId: requireThread(conversation), title, model, reasoning })
  })
}

/** The copy has files of its own, so that deleting either conversation leaves the other whole. */
async function copyTurn(store: Store, turn: Turn, target: { conversationId: string; threadId: string }): Promise<Turn> {
  const id = newId('m', turn.at)
  const { host: _host, callId: _callId, requestId: _requestId, images: names = [], ...meta } = turn.meta
  const readImage = (name: string): Image[] => {
    try {
      return [store.readImage(name)]
    } catch (error) {
      logOnce('An image could not be copied into a fork', error)
      return []
    }
  }
  const images = names.flatMap(readImage)
  const copy = {
    ...meta,
    ...target,
    id,
    copiedFrom: turn.id,
    ...(images.length > 0 && { images: imageNames(id, images) }),
  }
  const record = (items: readonly Item[]): Turn => turnOf({ meta: copy, prompt: turn.prompt, reply: turn.reply, items })
  await store.addTurn(record(turn.items), images)
  if (!turn.items.some(isGeneratedImage)) return record(turn.items)
  const items: Item[] = []
  for (const item of turn.items) {
    const [image] = item.type === 'image' && item.name ? readImage(item.name) : []
    items.push(image && item.type === 'image' ? { ...item, name: await store.addImage(id, image) } : item)
  }
  await store.saveTurn(record(items))
  return record(items)
}
