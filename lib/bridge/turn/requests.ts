/** Makes a request that is sent twice, as after a lost answer or a double click, start one turn. */
import { setTimeout as delay } from 'node:timers/promises'
import { BridgeError } from '../../contract/errors.ts'
import { isUnfinished, type Turn } from '../../contract/turn.ts'
import { exclusively, type Needs } from '../workspace.ts'
import { type Recovering, recover } from './recovery.ts'

const POLL_MS = 250

export interface SentTurn {
  readonly id: string
  readonly conversationId: string
  /** Resolves to the turn's final record. */
  waitForEnd(): Promise<Turn>
}

/** Calls `start`, unless a turn of this workspace has the same `requestId`. A request that was refused has no turn. */
export function startOnce(
  workspace: Needs<Recovering>,
  requestId: string | undefined,
  start: () => Promise<SentTurn>,
): Promise<SentTurn> {
  if (requestId === undefined) return start()
  return exclusively(workspace, `request:${requestId}`, async () => {
    const first = await workspace.store.findRequest(requestId)
    if (first === undefined) return start()
    const waitForEnd = (): Promise<Turn> => workspace.turns.get(first.id)?.finished ?? pollForEnd(workspace, first.id)
    return { id: first.id, conversationId: first.meta.conversationId, waitForEnd }
  })
}

/** For a turn that has ended, or that another process runs. */
async function pollForEnd(workspace: Needs<Recovering>, turnId: string): Promise<Turn> {
  for (;;) {
    await recover(workspace)
    const [turn] = await workspace.store.readTurns([turnId])
    if (turn === undefined) throw new BridgeError('not_found', `Turn ${turnId} has been deleted.`)
    if (!isUnfinished(turn.state)) return turn
    await delay(POLL_MS)
  }
}
