/** Accepts a turn: checks it, settles its settings, gives it a place in its conversation's queue, and writes its prompt. */
import { BridgeError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { Material } from '../../contract/material.ts'
import type { Address, Choices } from '../../contract/requests.ts'
import type { Conversation } from '../../contract/responses.ts'
import { buildTurn, type JsonSchema, type ReviewTarget, type TurnMeta, UNKNOWN_META } from '../../contract/turn.ts'
import { type Image, imageNames, newId } from '../../store/store.ts'
import type { Ticket } from '../../system/locks.ts'
import { createWorktree, removeChanges, settleWorktree, worktreeIsLate } from '../changes/place.ts'
import { adopt, findByAddress, requireThread } from '../conversations/address.ts'
import type { SharedSession } from '../partner/share.ts'
import { exclusively, joinQueue, type Needs, type Workspace } from '../workspace.ts'
import { ActiveTurn } from './active-turn.ts'
import type { Caller } from './caller.ts'
import { refuseOverlongMessage } from './material.ts'
import { type Inherited, type Settled, settle } from './settle.ts'

export interface Submission extends Address, Choices {
  readonly message: string
  readonly images?: readonly Image[]
  readonly outputSchema?: JsonSchema
  readonly review?: ReviewTarget
  readonly compact?: boolean
  readonly material?: readonly Material[]
  readonly session?: SharedSession
  readonly newThread?: boolean
  readonly worktree?: boolean
  readonly engineFallback?: boolean
  readonly approvalKey?: string
  readonly browserId?: string
  readonly requestId?: string
}

export interface AcceptedTurn extends Settled {
  readonly turn: ActiveTurn
  /** Its place in the conversation's queue. */
  readonly ticket: Ticket
  readonly opensConversation: boolean
  readonly submission: Submission
  readonly caller: Caller
}

export async function accept(workspace: Workspace, submission: Submission, caller: Caller): Promise<AcceptedTurn> {
  const { conversationId, threadId } = submission
  workspace.codex.requireReady()
  if (conversationId === undefined) {
    if (threadId === undefined) return record(workspace, submission, caller, undefined)
    if (submission.worktree) throw worktreeIsLate()
    // No thread is adopted for a request that is refused.
    await adopt(workspace, threadId, (thread) => settleSubmission(workspace, submission, thread, caller))
  }
  // Under this lock, messages keep their order, each inherits from the one before, and no delete comes in between.
  return exclusively(workspace, 'edit', async () => {
    const conversation = await findByAddress(workspace, submission)
    if (conversation.threadId === null && !submission.newThread) await refuseLostHistory(workspace, conversation)
    return record(workspace, submission, caller, conversation)
  })
}

async function record(
  workspace: Workspace,
  submission: Submission,
  caller: Caller,
  conversation: Conversation | undefined,
): Promise<AcceptedTurn> {
  const { store, turns, hosts, closing } = workspace
  const { message, images = [], approvalKey, browserId } = submission
  const settled = await settleSubmission(workspace, submission, conversation, caller)
  const worktree = await settleWorktree(workspace, submission.worktree, conversation)
  closing.throwIfAborted()
  if (turns.all().length >= LIMITS.unfinishedTurns) {
    const error = `${LIMITS.unfinishedTurns} turns are queued or running already. Wait for some to end, or cancel them.`
    throw new BridgeError('queue_full', error)
  }

  // Turns are ordered by this time, even when the clock has been set back.
  const at = Math.max(Date.now(), (conversation?.lastTurnAt ?? 0) + 1)
  const id = newId('m', at)
  const meta: TurnMeta = {
    id,
    conversationId: conversation?.id ?? newId('c', at),
    state: 'queued',
    created_at: new Date(at).toISOString(),
    ...UNKNOWN_META,
    ...settled.settings,
    threadId: conversation?.threadId ?? null,
    host: hosts.id,
    ...(images.length > 0 && { images: imageNames(id, images) }),
    ...(worktree && { worktree }),
    ...describeExtras(submission, caller),
  }
  refuseOverlongMessage({ meta, prompt: message })
  const makesWorktree = worktree && conversation === undefined
  const askable = { askForApproval: caller.askForApproval, panel: approvalKey ? { approvalKey, browserId } : undefined }
  const ticket = joinQueue(workspace, meta.conversationId)
  const turn = new ActiveTurn(workspace, buildTurn({ meta, prompt: message }), {
    capabilities: settled.engine.capabilities,
    signals: caller.signal ? [closing, caller.signal] : [closing],
    askable: settled.attended ? askable : {},
  })
  turns.add(turn)
  try {
    if (makesWorktree) await createWorktree(workspace, meta.conversationId)
    await store.addTurn(turn.record, images)
  } catch (error) {
    turn.abandon()
    ticket.release()
    if (makesWorktree) await removeChanges(workspace, meta.conversationId)
    throw error
  }
  turn.recorder.announce()
  return { ...settled, turn, ticket, opensConversation: conversation === undefined, submission, caller }
}

/** The fields of a turn's record that most turns do not have. */
function describeExtras(submission: Submission, { callId }: Caller): Partial<TurnMeta> {
  const { outputSchema, review, compact, material = [], newThread, requestId } = submission
  return {
    ...(outputSchema && { outputSchema }),
    ...(review && { review }),
    ...(submission.session && { share: submission.session.record }),
    ...(compact && { compact }),
    ...(material.length > 0 && { material: [...material] }),
    ...(newThread && { newThread }),
    ...(requestId && { requestId }),
    ...(callId && { callId }),
  }
}

function settleSubmission(
  workspace: Workspace,
  submission: Submission,
  last: Inherited | undefined,
  caller: Caller,
): Promise<Settled> {
  const canApprove = submission.approvalKey !== undefined || caller.askForApproval !== undefined
  return settle(workspace, { ...submission, canApprove }, last, caller)
}

/** A conversation with replies and no thread must not go on as though Codex remembered them. */
async function refuseLostHistory({ store }: Needs<'store'>, conversation: Conversation): Promise<void> {
  const turns = await store.digests(conversation.id)
  if (turns.some(({ state, threadId }) => state === 'done' && threadId === null)) requireThread(conversation)
}
