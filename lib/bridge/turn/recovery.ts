/** Closes the turns that a dead host left unfinished. */
import { BridgeError } from '../../contract/errors.ts'
import type { Item } from '../../contract/items.ts'
import { isUnfinished, type Turn } from '../../contract/turn.ts'
import { promptHash } from '../../store/store.ts'
import { logged } from '../../system/log.ts'
import { recoverChanges } from '../changes/turn-changes.ts'
import { exclusively, type Locking, type Needs } from '../workspace.ts'
import { composeMessage } from './material.ts'
import { endTurn } from './outcome.ts'

const INTERRUPTED = {
  state: 'interrupted',
  errorCode: 'interrupted',
  error: 'The process that ran this turn ended before the turn did. Send it again, or go on from here.',
} as const

/** The parts of a workspace that `recover` needs. */
export type Recovering = Locking | 'hosts' | 'turns' | 'codex' | 'changes'

/** Returns the unfinished turns of other processes that are alive, which it leaves alone. */
export async function recover(workspace: Needs<Recovering>): Promise<Turn[]> {
  const { store, hosts, turns } = workspace
  const ownIds = turns.all().map(({ id }) => id)
  const others = (await store.unfinishedTurns(ownIds)).filter(({ id }) => turns.get(id) === undefined)
  // A turn that names this process, and that it no longer runs, could not be saved at its end.
  const alive = others.filter(({ meta }) => meta.host !== hosts.id && hosts.isAlive(meta.host))
  const abandonedIds = others.filter((turn) => !alive.includes(turn)).map(({ id }) => id)
  // A store that cannot be written must still open.
  if (abandonedIds.length > 0)
    await closeTurns(workspace, abandonedIds).catch(logged('An interrupted turn could not be closed'))
  return alive
}

/** `foreignTurns` is what `recover` returns. */
export function refuseForeignTurns(foreignTurns: readonly Turn[], conversationId: string): void {
  const foreign = foreignTurns.find(({ meta }) => meta.conversationId === conversationId)
  if (foreign === undefined) return
  const message = `Turn ${foreign.id} belongs to another process, such as the command line. Stop it there, or wait for it.`
  throw new BridgeError('turn_held', message)
}

async function closeTurns(workspace: Needs<Recovering>, ids: readonly string[]): Promise<void> {
  const { store, hosts, turns } = workspace
  await exclusively(workspace, 'recover', async () => {
    await hosts.stopOrphans()
    // Read again: a host may have finished its turn just before it exited.
    for (const turn of await store.readTurns(ids)) {
      if (!isUnfinished(turn.state)) continue
      await store.saveTurn(
        turns.unsaved.get(turn.id) ?? (await findEnd(workspace, await recoverChanges(workspace, turn))),
      )
      turns.unsaved.delete(turn.id)
    }
  })
}

/** Codex runs on when its host is killed, and may have finished the turn. */
async function findEnd({ codex }: Needs<'codex'>, turn: Turn): Promise<Turn> {
  const { threadId, startedAt } = turn.meta
  // A turn that never left the queue must not be taken for an earlier one with the same words.
  if (threadId === null || startedAt === null) return endTurn(turn, INTERRUPTED)
  const isOurMessage = (text: string): boolean => promptHash(text) === promptHash(composeMessage(turn))
  const { facts, completed } = await codex.findAbandonedTurn({ threadId, startedAt, isOurMessage })
  if (completed === undefined) return endTurn(turn, { ...facts, ...INTERRUPTED })

  const last = turn.items.at(-1)
  const endsInPartOfReply = last?.type === 'message' && completed.reply.startsWith(last.text)
  const reply: Item = { type: 'message', id: 'recovered', text: completed.reply }
  const items = [...turn.items.slice(0, endsInPartOfReply ? -1 : undefined), reply]
  const duration_s = Math.max(completed.endedAt - startedAt, 0) / 1000
  return endTurn({ ...turn, items }, { ...facts, state: 'done', duration_s })
}
