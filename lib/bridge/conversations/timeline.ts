/** A conversation's thread as Codex has it, with what was said outside the bridge marked. */
import type { CodexTurn } from '../../codex/index.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Conversation, Timeline } from '../../contract/responses.ts'
import { isUnfinished } from '../../contract/turn.ts'
import { promptHash, type TurnDigest, type TurnPage } from '../../store/store.ts'
import type { Needs } from '../workspace.ts'

/** Never rejects: our own records open whatever state Codex is in. */
export async function readTimeline(
  { codex, store }: Needs<'codex' | 'store'>,
  { id, threadId }: Conversation,
  span: TurnPage['span'],
): Promise<Timeline> {
  if (threadId === null) return { file: null, messages: [] }
  try {
    const [{ file }, theirs] = await Promise.all([
      codex.threads.read(threadId),
      codex.threads.turns(threadId, span.from),
    ])
    const isOurs = matcher(await store.digests(id))
    const messages = theirs
      .filter(({ startedAt }) => startedAt < span.to)
      .flatMap((turn) => {
        const external = !isOurs(turn)
        return turn.messages.map((message) => ({ ...message, external }))
      })
    return { file, messages }
  } catch (error) {
    return { file: null, messages: [], problem: BridgeError.from(error).toJSON() }
  }
}

/** Old records, reviews and running turns lack Codex's id of the turn, and are known by their prompt or their time. */
function matcher(ours: readonly TurnDigest[]): (turn: CodexTurn) => boolean {
  const ids = new Set(ours.map(({ codexTurnId }) => codexTurnId))
  const unnamed = new Set(ours.filter(({ codexTurnId }) => codexTurnId === null))
  return ({ id, startedAt, messages }) => {
    if (ids.has(id)) return true
    const asked = promptHash(messages[0]?.text ?? '')
    for (const turn of unnamed) {
      const during = startedAt >= turn.at && (isUnfinished(turn.state) || startedAt <= turn.endedAt + 1000)
      if (during && !turn.old) return true
      if (turn.promptHash === asked && (turn.old || turn.state === 'done')) return unnamed.delete(turn)
    }
    return false
  }
}
