/** The two ways to send a message: a new one, or an earlier one again. */
import { BridgeError } from '../../contract/errors.ts'
import { checkOutputSchema, type RetryRequest, type SendRequest } from '../../contract/requests.ts'
import { readSession, readSessionAgain } from '../partner/share.ts'
import { checkTarget } from '../review/target.ts'
import type { Workspace } from '../workspace.ts'
import type { ActiveTurn } from './active-turn.ts'
import type { Caller } from './caller.ts'
import { loadImages } from './images.ts'
import { fileMaterial } from './material.ts'
import { startTurn } from './turn.ts'

export async function send(
  workspace: Workspace,
  request: Omit<SendRequest, 'wait'>,
  caller?: Caller,
): Promise<ActiveTurn> {
  const images = await loadImages(request.images ?? [], workspace.path)
  const session = await readSession(workspace, request)
  return startTurn(workspace, { ...request, images, session, material: request.files?.map(fileMaterial) }, caller)
}

export async function retry(workspace: Workspace, request: RetryRequest, caller?: Caller): Promise<ActiveTurn> {
  const { store } = workspace
  const { id } = await store.conversation(request.conversationId)
  const [turn] = await store.readTurns([request.turnId])
  if (turn?.meta.conversationId !== id || (turn.prompt === '' && !turn.meta.images && !turn.meta.material)) {
    throw new BridgeError('not_found', `Conversation ${id} has no message ${request.turnId} to send again.`)
  }
  const { images = [], outputSchema, review, compact, material } = turn.meta
  const submission = {
    ...request,
    message: turn.prompt,
    images: images.map((name) => store.readImage(name)),
    material: material?.filter(({ kind }) => kind === 'file' || kind === 'changes'),
    session: await readSessionAgain(workspace, turn),
    compact,
    outputSchema: checkOutputSchema(outputSchema),
    // A review always starts a thread, and so a conversation.
    ...(review && {
      review: await checkTarget(workspace, review),
      conversationId: undefined,
      sandbox: 'read-only' as const,
    }),
  }
  return startTurn(workspace, submission, caller)
}
