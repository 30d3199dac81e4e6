/** The one way in for a turn. All that can be refused is refused here, before any quota is spent. */
import { requireKey } from '../../codex/launch/launch.ts'
import { BridgeError } from '../../contract/errors.ts'
import { LIMITS } from '../../contract/limits.ts'
import type { Address, Choices, RetryRequest, SendRequest } from '../../contract/requests.ts'
import type { Conversation } from '../../contract/responses.ts'
import { type JsonSchema, type ReviewTarget, type TurnMeta, turnOf, UNKNOWN_META } from '../../contract/turn.ts'
import { newId } from '../../store/files/layout.ts'
import { type Image, imageNames } from '../../store/store.ts'
import { conversationAt, threadOf } from '../conversations/address.ts'
import type { Workspace } from '../workspace.ts'
import { loadImages } from './images.ts'
import { Run } from './run.ts'
import { type Caller, settle } from './settle.ts'

export interface Submission extends Address, Choices {
  readonly message: string
  readonly images?: readonly Image[]
  readonly outputSchema?: JsonSchema
  readonly review?: ReviewTarget
  readonly approvalKey?: string
}

/** Resolves once the prompt is on disk. */
export async function send(workspace: Workspace, request: Omit<SendRequest, 'wait'>, caller?: Caller): Promise<Run> {
  return submit(workspace, { ...request, images: await loadImages(request.images ?? [], workspace.path) }, caller)
}

export async function retry(workspace: Workspace, request: RetryRequest): Promise<Run> {
  const { id } = await workspace.conversation(request.conversationId)
  const [turn] = await workspace.store.readTurns([request.turnId])
  if (turn?.meta.conversationId !== id || turn.prompt === '') {
    throw new BridgeError('not_found', `Conversation ${id} has no message ${request.turnId} to send again.`)
  }
  const { images = [], outputSchema, review } = turn.meta
  return submit(workspace, {
    ...request,
    message: turn.prompt,
    images: images.map((name) => workspace.store.readImage(name)),
    outputSchema,
    // A review always starts a thread, and so a conversation.
    ...(review && { review, conversationId: undefined, engine: 'exec', sandbox: 'read-only' }),
  })
}

export function submit(workspace: Workspace, submission: Submission, caller: Caller = {}): Promise<Run> {
  const { bridge } = workspace
  const accept = (): Promise<Run> => record(workspace, submission, caller)
  const address = submission.conversationId ?? submission.threadId
  // Messages to one conversation keep their order, and each inherits from the one before.
  return bridge.track(address ? bridge.lanes.run(`${workspace.path}\naccept:${address}`, accept) : accept())
}

async function record(workspace: Workspace, submission: Submission, caller: Caller): Promise<Run> {
  const { bridge } = workspace
  const { message, images = [], outputSchema, review, approvalKey } = submission
  bridge.codex.require()
  if (bridge.options.provider) requireKey(bridge.options.provider, bridge.codex.options.env)
  // No thread is adopted for a request that is refused.
  const last = await conversationAt(workspace, submission, (thread) => settle(workspace, submission, thread, caller))
  if (last && !last.threadId) await requireNoHistory(workspace, last)
  const settled = await settle(workspace, submission, last, caller)
  await bridge.hosts.enlist()

  bridge.signal.throwIfAborted()
  if (bridge.runs.size >= LIMITS.unfinishedTurns) {
    const message = `${LIMITS.unfinishedTurns} turns are queued or running already. Wait for some to end, or cancel them.`
    throw new BridgeError('queue_full', message)
  }
  // Turns are ordered by this time, which a clock that was set back must not upset.
  const at = Math.max(Date.now(), (last?.lastTurnAt ?? 0) + 1)
  const id = newId('m', at)
  const meta: TurnMeta = {
    id,
    conversationId: last?.id ?? newId('c', at),
    state: 'queued',
    created_at: new Date(at).toISOString(),
    ...UNKNOWN_META,
    ...settled.settings,
    threadId: last?.threadId ?? null,
    host: bridge.hosts.id,
    ...(images.length > 0 && { images: imageNames(id, images) }),
    ...(outputSchema && { outputSchema }),
    ...(review && { review }),
    ...(caller.callId && { callId: caller.callId }),
  }
  const resend = (text: string): void =>
    // The text is in this turn's record even if no next turn can be.
    void submit(workspace, { conversationId: meta.conversationId, message: text, approvalKey }, caller).catch(() => {})
  const run = new Run(workspace, {
    ...settled,
    first: last === undefined,
    turn: turnOf({ meta, prompt: message }),
    images,
    approvalKey,
    caller,
    resend,
  })
  await run.accepted
  return run
}

/** A conversation with replies and no thread must not go on as though Codex remembered them. */
async function requireNoHistory(workspace: Workspace, conversation: Conversation): Promise<void> {
  const turns = await workspace.store.digests(conversation.id)
  if (turns.some(({ state, threadId }) => state === 'done' && threadId === null)) threadOf(conversation)
}
