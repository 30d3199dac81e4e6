/** Reaches into turns that are under way. Only the process that runs a turn can. */
import { BridgeError } from '../../contract/errors.ts'
import type { ApproveRequest, SteerRequest } from '../../contract/requests.ts'
import type { CancelResponse, SteerResponse } from '../../contract/responses.ts'
import type { Workspace } from '../workspace.ts'
import { notWaiting } from './approvals.ts'
import { recover } from './recovery.ts'
import { submit } from './send.ts'

/** Stops the running turn and drops the queued ones. Resolves once they have stopped. */
export async function cancel(workspace: Workspace, id: string): Promise<CancelResponse> {
  const { id: conversationId } = await workspace.conversation(id)
  const runs = workspace.runs(conversationId)
  for (const run of runs) run.cancel()
  const turns = await Promise.all(runs.map((run) => run.finished))
  await refuseForeignTurns(workspace, conversationId)
  const cancelledTurnIds = turns.filter(({ state }) => state === 'cancelled').map((turn) => turn.id)
  return { ok: true, conversationId, cancelledTurnIds }
}

export async function steer(workspace: Workspace, request: SteerRequest): Promise<SteerResponse> {
  const conversation = await workspace.conversation(request.conversationId)
  const conversationId = conversation.id
  const [run] = workspace.runs(conversationId)
  if (run?.turn.state !== 'running') await refuseForeignTurns(workspace, conversationId)
  if ((run?.turn.meta ?? conversation).engine !== 'live') {
    throw new BridgeError('not_live', 'Only a turn on the live engine can be steered. Use /send to queue the message.')
  }
  if (run?.turn.state === 'running' && (await run.steer(request.message))) {
    return { conversationId, turnId: run.id, steered: true }
  }
  return { conversationId, turnId: (await submit(workspace, request)).id, steered: false }
}

export function approve(workspace: Workspace, request: ApproveRequest): { ok: true } {
  const run = workspace.bridge.runs.get(request.turnId)
  if (run?.workspace !== workspace) throw notWaiting()
  run.approvals.answer(request)
  return { ok: true }
}

export async function refuseForeignTurns(workspace: Workspace, conversationId: string): Promise<void> {
  const foreign = (await recover(workspace)).find(({ meta }) => meta.conversationId === conversationId)
  if (foreign === undefined) return
  const message = `Turn ${foreign.id} belongs to another process, such as the command line. Stop it there, or wait for it.`
  throw new BridgeError('turn_held', message)
}
