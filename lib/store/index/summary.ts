/** Derives a conversation's row in the list from its turns and its records. */
import { hash } from 'node:crypto'
import type { Conversation } from '../../contract/responses.ts'
import { isUnfinished, type Turn } from '../../contract/turn.ts'
import { titleOf } from '../../system/text.ts'
import type { ConversationRecord } from '../files/records.ts'
import type { HandoffConversation } from '../legacy/handoff.ts'
import { requestIn } from '../legacy/old-turn.ts'

/** What the index keeps of a turn. */
export interface TurnDigest
  extends Pick<Conversation, 'title' | 'threadId' | 'model' | 'reasoning' | 'sandbox' | 'isolate' | 'engine'>,
    Pick<Turn, 'id' | 'at' | 'state' | 'old'> {
  readonly conversationId: string
  readonly endedAt: number
  readonly damaged: boolean
  readonly codexTurnId: string | null
  /** Knows the turn on Codex's side where `codexTurnId` is unknown. */
  readonly promptHash: string
  /** Changes with the prompt, and with the reply once there is a final one. */
  readonly textHash: string
}

export function promptHash(prompt: string): string {
  return hash('sha1', prompt.replaceAll('\r', '').trim(), 'base64url')
}

export function digestOf({ id, at, state, old, prompt, reply, durationMs, damaged, meta }: Turn): TurnDigest {
  return {
    id,
    at,
    state,
    old,
    conversationId: meta.conversationId,
    endedAt: (meta.startedAt ?? at) + (durationMs ?? 0),
    title: titleOf(old ? requestIn(prompt) : prompt),
    threadId: meta.threadId,
    model: meta.model ?? meta.actualModel,
    reasoning: meta.reasoning ?? meta.actualEffort,
    sandbox: meta.sandbox,
    isolate: meta.isolate,
    engine: meta.engine,
    damaged: damaged !== undefined,
    codexTurnId: meta.codexTurnId,
    promptHash: promptHash(prompt),
    textHash: hash('sha1', isUnfinished(state) ? prompt : `${prompt}\n${reply}`, 'base64url'),
  }
}

export interface Sources {
  /** Oldest first. */
  readonly turns: readonly TurnDigest[]
  readonly record: ConversationRecord | undefined
  readonly recordIsDamaged: boolean
  readonly handoff: HandoffConversation | undefined
}

/** `undefined` when nothing is left of the conversation, or it was deleted. */
export function summarize(id: string, { turns, record, recordIsDamaged, handoff }: Sources): Conversation | undefined {
  const first = turns[0]
  const last = turns.at(-1)
  if (record?.deleted || !(first || record || handoff)) return undefined
  const latest = <Key extends keyof TurnDigest>(key: Key): TurnDigest[Key] | null =>
    turns.findLast((turn) => turn[key] !== null)?.[key] ?? null

  const threadId = record?.threadId ?? latest('threadId') ?? handoff?.threadId ?? null
  const threads = new Set([...(record?.earlierThreadIds ?? []), handoff?.threadId ?? null])
  for (const turn of turns) threads.add(turn.threadId)
  const createdAt = handoff?.createdAt ?? Math.min(record?.createdAt ?? Infinity, first?.at ?? Infinity)
  const began = Number.isFinite(createdAt) ? createdAt : 0
  // A fork is news when it is made, though the turns that it copied are old.
  const touchedAt = Math.max(began, handoff?.updatedAt ?? 0, record?.threadId ? record.createdAt : 0)
  return {
    id,
    title: record?.title ?? handoff?.title ?? (first?.title || id),
    threadId,
    earlierThreadIds: [...threads].filter((thread): thread is string => thread !== null && thread !== threadId),
    model: latest('model') ?? record?.model ?? handoff?.model ?? null,
    reasoning: latest('reasoning') ?? record?.reasoning ?? handoff?.reasoning ?? null,
    sandbox: latest('sandbox'),
    isolate: latest('isolate'),
    engine: latest('engine'),
    createdAt: began,
    updatedAt: turns.reduce((time, turn) => Math.max(time, turn.endedAt), touchedAt),
    turnCount: turns.length,
    lastTurnAt: last?.at ?? null,
    legacy: first?.id === id,
    state: turns.some((turn) => turn.state === 'running') ? 'running' : (last?.state ?? 'done'),
    archived: record?.archived ?? false,
    damaged: recordIsDamaged || turns.some((turn) => turn.damaged),
  }
}
