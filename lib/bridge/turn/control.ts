/** Stops, steers and answers turns that are under way. Only the process that runs a turn can. */
import { existsSync } from 'node:fs'
import { BridgeError } from '../../contract/errors.ts'
import type { ApproveRequest, SteerRequest } from '../../contract/requests.ts'
import type { CancelResponse, Done, SteerResponse } from '../../contract/responses.ts'
import { logged } from '../../system/log.ts'
import { exclusively, type Needs, type Workspace } from '../workspace.ts'
import type { ActiveTurn } from './active-turn.ts'
import type { ActiveTurns } from './active-turns.ts'
import { notWaiting } from './approvals.ts'
import { type Recovering, recover, refuseForeignTurns } from './recovery.ts'
import { narrowest } from './settle.ts'
import { startTurn } from './turn.ts'

/** How many of the newest turns are searched for a steer that is sent again. */
const REPEAT_SEARCH_TURNS = 10

/** Stops the running turn and drops the queued ones. Resolves once they have stopped. */
export async function cancel(workspace: Needs<Recovering>, id: string): Promise<CancelResponse> {
  const { path, store, turns } = workspace
  // Stop must work when the store does not, so a turn of this process is found without it.
  const isOurs = turns.inConversation(path, id).length > 0
  const conversationId = isOurs ? id : (await store.conversation(id)).id
  const response = await cancelTurns(conversationId, turns.inConversation(path, conversationId))
  const others = recover(workspace)
  refuseForeignTurns(await (isOurs ? others.catch(logged('A store could not be read', [])) : others), conversationId)
  return response
}

/** Cancels a conversation whose workspace was renamed or removed during its turn. `undefined` for any other. */
export async function cancelInLostWorkspace(turns: ActiveTurns, id: string): Promise<CancelResponse | undefined> {
  const lost = turns.all().filter((turn) => turn.conversationId === id && !existsSync(turn.workspacePath))
  return lost.length > 0 ? cancelTurns(id, lost) : undefined
}

async function cancelTurns(conversationId: string, turns: readonly ActiveTurn[]): Promise<CancelResponse> {
  for (const turn of turns) turn.cancel()
  const records = await Promise.all(turns.map((turn) => turn.finished))
  const cancelledTurnIds = records.filter(({ state }) => state === 'cancelled').map(({ id }) => id)
  return { ok: true, conversationId, cancelledTurnIds }
}

/** A repeat of a request with the same `requestId` gives the first one's answer. */
export async function steer(workspace: Workspace, request: SteerRequest): Promise<SteerResponse> {
  const { requestId } = request
  if (requestId === undefined) return steerOrSend(workspace, request)
  return exclusively(workspace, `request:${requestId}`, async () => {
    const { id: conversationId } = await workspace.store.conversation(request.conversationId)
    const itemId = `steer-${requestId}`
    const { turns } = await workspace.store.readPage(conversationId, { limit: REPEAT_SEARCH_TURNS })
    const steered = turns.find(({ items }) => items.some(({ id }) => id === itemId))
    const first = steered ?? turns.find(({ meta }) => meta.requestId === requestId)
    return first
      ? { conversationId, turnId: first.id, steered: first === steered }
      : steerOrSend(workspace, request, itemId)
  })
}

async function steerOrSend(workspace: Workspace, request: SteerRequest, itemId?: string): Promise<SteerResponse> {
  const { path, store, turns, codex } = workspace
  const { id: conversationId, engine, sandbox: last } = await store.conversation(request.conversationId)
  const [turn] = turns.inConversation(path, conversationId)
  if (turn?.record.state !== 'running') refuseForeignTurns(await recover(workspace), conversationId)
  const capabilities = turn?.capabilities ?? (engine && codex.engines.get(engine).capabilities)
  if (!capabilities?.steers) {
    throw new BridgeError('not_live', 'Only a turn on the live engine can be steered. Use /send to queue the message.')
  }
  // It is meant for that turn's sandbox, not for the one of a turn that is queued behind it.
  const inForce = turn?.record.meta.sandbox
  const meant = inForce ?? (request.sandbox && (last ?? 'read-only'))
  const sandbox = meant && narrowest(meant, request.sandbox)
  if (turn?.record.state === 'running' && sandbox === inForce && (await turn.steer(request.message, itemId))) {
    return { conversationId, turnId: turn.id, steered: true }
  }
  return { conversationId, turnId: (await startTurn(workspace, { ...request, sandbox })).id, steered: false }
}

export function approve({ path, turns }: Needs<'path' | 'turns'>, request: ApproveRequest): Done {
  const turn = turns.get(request.turnId)
  if (turn?.workspacePath !== path) throw notWaiting()
  turn.approvals.answer(request)
  return { ok: true }
}
