/** Closes the turns that a dead host left unfinished. */
import { findRollout, readTurnFacts } from '../../codex/threads/rollout.ts'
import { isUnfinished, type Turn } from '../../contract/turn.ts'
import { promptHash } from '../../store/index/summary.ts'
import type { Workspace } from '../workspace.ts'
import { endedTurn } from './outcome.ts'

const INTERRUPTED = 'The process that ran this turn ended before the turn did. Send it again, or go on from here.'

/** Returns the unfinished turns of other processes that live, which it leaves alone. */
export async function recover(workspace: Workspace): Promise<Turn[]> {
  const { store, bridge } = workspace
  const { hosts, runs } = bridge
  const others = (await store.unfinishedTurns([...runs.keys()])).filter(({ id }) => !runs.has(id))
  // A turn that names this process and is not among its runs could not be saved at its end.
  const alive = others.filter(({ meta }) => meta.host !== hosts.id && hosts.isAlive(meta.host))
  const abandoned = others.filter((turn) => !alive.includes(turn)).map(({ id }) => id)
  const close = async (): Promise<void> => {
    await hosts.stopOrphans()
    // Read again: a host may have finished its turn just before it left.
    for (const turn of await store.readTurns(abandoned)) {
      if (isUnfinished(turn.state)) await store.saveTurn(await closed(workspace, turn))
    }
  }
  // A store that cannot be written must still open.
  if (abandoned.length > 0) await workspace.exclusively('recover', close).catch(() => {})
  return alive
}

/** Codex runs on when its host is killed, and may have finished. */
async function closed({ bridge }: Workspace, turn: Turn): Promise<Turn> {
  const { threadId, startedAt: since } = turn.meta
  const interrupted = { state: 'interrupted', error: INTERRUPTED, errorCode: 'interrupted' } as const
  // A turn that never left the queue must not be taken for an earlier one with the same words.
  if (threadId === null || since === null) return endedTurn(turn, interrupted)
  const rollout = await findRollout(bridge.codex.home, threadId)
  const asked = promptHash(turn.prompt)
  const theirs = (await bridge.history.turns(threadId, since).catch(() => [])).find(
    ({ messages }) => promptHash(messages[0]?.text ?? '') === asked,
  )
  const facts = await readTurnFacts(rollout, since)
  const known = {
    ...(facts.codexTurnId === theirs?.id && facts),
    codexTurnId: theirs?.id ?? null,
    // A thread that Codex never saved could not be resumed. The conversation's earlier turns still name an older one.
    threadId: rollout ? threadId : null,
  }
  if (!theirs?.completed) return endedTurn(turn, { ...known, ...interrupted })
  const reply = theirs.messages.findLast(({ role }) => role === 'assistant')?.text ?? ''
  const last = turn.items.at(-1)
  const partial = last?.type === 'message' && reply.startsWith(last.text)
  const items = [
    ...turn.items.slice(0, partial ? -1 : undefined),
    { type: 'message', id: 'recovered', text: reply } as const,
  ]
  return endedTurn(
    { ...turn, items },
    { ...known, state: 'done', duration_s: Math.max(theirs.endedAt - since, 0) / 1000 },
  )
}
