/** Finds a thread's rollout, and reads from its end what a turn really used. */
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import { Slug } from '../../contract/settings.ts'
import { Usage } from '../../contract/turn.ts'
import { tryJson } from '../../system/json.ts'
import { logged } from '../../system/log.ts'
import type { TurnFacts } from '../engine.ts'
import { HEAD_BYTES, parseLineTime, readLinesBackward } from './rollout-lines.ts'

const DAY_MS = 86_400_000
const FLUSH_TRIES = 20
const FLUSH_POLL_MS = 5
const TURN_END = /"type":"task_complete"/
const WANTED = /"type":"(turn_context|token_usage_record|token_count|task_started|task_complete)"/

const TurnContext = z.object({
  turn_id: z.string().optional(),
  model: Slug,
  effort: Slug.nullish(),
  sandbox_policy: z.object({ type: z.string() }).optional(),
})
const Counts = z.object({
  total_token_usage: Usage,
  last_token_usage: Usage,
  model_context_window: z.number().nullish(),
})
type Counts = z.infer<typeof Counts>

const Line = z.union([
  z.object({ type: z.literal('turn_context'), payload: TurnContext }),
  z.object({ type: z.literal('token_usage_record'), payload: z.object({ turn_token_usage: Usage }) }),
  z.object({ type: z.literal('event_msg'), payload: z.object({ type: z.literal('token_count'), info: Counts }) }),
  z.object({
    type: z.literal('event_msg'),
    payload: z.object({ type: z.literal('task_started'), turn_id: z.string().optional() }),
  }),
])

/** Codex's ids of threads and turns are version 7 UUIDs, which begin with the time they were made. */
export function timeInId(id: string): number | undefined {
  return /^[\da-f]{8}-[\da-f]{4}-7/.test(id) ? Number.parseInt(id.replace('-', '').slice(0, 12), 16) : undefined
}

/** The file that a thread goes on in. After a revert that is a new one, in the directory of the revert's day. */
export async function findRollout(home: string, threadId: string): Promise<string | undefined> {
  // A directory has the local date of whoever made the file.
  const firstDay = new Date((timeInId(threadId) ?? DAY_MS) - DAY_MS).toISOString().slice(0, 10)
  const search = async (date: string[]): Promise<string | undefined> => {
    const directory = join(home, 'sessions', ...date)
    const names = await readdir(directory).catch(() => [])
    if (date.length === 3) {
      // The id of a revert follows the thread's id, and begins with the time.
      const ending = (name: string): string => name.slice(name.indexOf(threadId))
      const files = names.filter((name) => name.includes(`-${threadId}`) && name.endsWith('.jsonl'))
      const newest = files.sort((a, b) => (ending(a) < ending(b) ? -1 : 1)).at(-1)
      return newest && join(directory, newest)
    }
    for (const name of names.sort().reverse()) {
      const prefix = [...date, name].join('-')
      if (prefix < firstDay.slice(0, prefix.length)) break
      const path = await search([...date, name])
      if (path) return path
    }
    return undefined
  }
  return search([])
}

/** The facts of the rollout's last turn, if it began at `since` or later. What cannot be read is left out. */
export async function readTurnFacts(path: string | undefined, since: number): Promise<TurnFacts> {
  return path === undefined ? {} : scan(path, since, 1).catch(logged("A thread's rollout could not be read", {}))
}

/** The same for all turns since then together, under the id of the first. A goal makes many of one message. */
export async function readFactsSince(path: string | undefined, since: number): Promise<TurnFacts> {
  return path === undefined ? {} : scan(path, since, Infinity).catch(logged("A thread's rollout could not be read", {}))
}

/** Codex reports a turn as completed a moment before it has written the turn out. */
export async function waitForTurnEnd(path: string | undefined): Promise<void> {
  for (let tries = 0; path !== undefined && tries < FLUSH_TRIES; tries++) {
    if (await endsWithTurn(path).catch(() => true)) break
    await delay(FLUSH_POLL_MS)
  }
}

async function endsWithTurn(path: string): Promise<boolean> {
  for await (const text of readLinesBackward(path, WANTED)) return TURN_END.test(text.slice(0, HEAD_BYTES))
  return false
}

/** What has been read of one turn, from its end toward its start. */
interface TurnLines {
  context?: z.infer<typeof TurnContext>
  usage?: Usage
  lastCounts?: Counts
  /** The thread's total before the turn. */
  totalBefore?: Usage
  id?: string | undefined
}

async function scan(path: string, since: number, maxTurns: number): Promise<TurnFacts> {
  /** Newest first. */
  const turns: TurnLines[] = []
  let turn: TurnLines = {}
  let earlierTotal: Usage | undefined
  for await (const text of readLinesBackward(path, WANTED)) {
    const isEarlier = turns.length === maxTurns || parseLineTime(text) < since
    // An older Codex keeps only the thread's total, so the total before the first turn is needed too.
    const needsTotal = turns.some(({ lastCounts }) => lastCounts) && !turns.some(({ usage }) => usage)
    if (isEarlier && !needsTotal) break
    const line = tryJson(Line, text)
    const counts = line?.type === 'event_msg' && 'info' in line.payload ? line.payload.info : undefined
    if (isEarlier) {
      earlierTotal = counts?.total_token_usage
      if (earlierTotal) break
    } else if (counts) {
      turn.lastCounts ??= counts
      // A fork's file begins with its parent's total already spent.
      turn.totalBefore = subtract(counts.total_token_usage, counts.last_token_usage)
    } else if (line?.type === 'turn_context') turn.context ??= line.payload
    else if (line?.type === 'token_usage_record') turn.usage ??= line.payload.turn_token_usage
    else if (line?.payload.type === 'task_started') {
      turns.push({ ...turn, id: turn.context?.turn_id ?? line.payload.turn_id })
      turn = {}
    }
  }
  return turns.length > 0 ? combineTurns(turns, earlierTotal) : {}
}

function combineTurns(turns: readonly TurnLines[], earlierTotal: Usage | undefined): TurnFacts {
  const context = turns.find((turn) => turn.context)?.context
  const last = turns.find((turn) => turn.lastCounts)?.lastCounts
  const before = earlierTotal ?? turns.findLast((turn) => turn.totalBefore)?.totalBefore
  const windowTokens = last?.model_context_window
  return {
    codexTurnId: turns.at(-1)?.id ?? null,
    actualModel: context?.model ?? null,
    actualEffort: context?.effort ?? null,
    actualSandbox: context?.sandbox_policy?.type ?? null,
    usage:
      sumUsage(turns.map(({ usage }) => usage)) ?? (last && before ? subtract(last.total_token_usage, before) : null),
    ...(last && windowTokens && { context: { usedTokens: countTokens(last.last_token_usage), windowTokens } }),
  }
}

/** `null` when none of the parts is known. */
export function sumUsage(parts: readonly (Usage | null | undefined)[]): Usage | null {
  const counts = parts.flatMap((usage) => Object.entries(usage ?? {}))
  const sum: Usage = { input_tokens: 0, output_tokens: 0 }
  for (const [key, count] of counts) sum[key] = (sum[key] ?? 0) + count
  return counts.length > 0 ? sum : null
}

export const countTokens = (usage: Usage): number => usage.total_tokens ?? usage.input_tokens + usage.output_tokens

function subtract(total: Usage, part: Usage): Usage {
  return Object.fromEntries(Object.entries(total).map(([key, count]) => [key, count - (part[key] ?? 0)])) as Usage
}
