/** Reads what a turn really used from the end of its thread's rollout, a file that can be 700 MB long. */
import { open, readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import { Slug } from '../../contract/settings.ts'
import { Usage } from '../../contract/turn.ts'
import { tryJson } from '../../system/json.ts'
import { logged } from '../../system/log.ts'
import type { TurnFacts } from '../engine.ts'

const CHUNK_BYTES = 256 * 1024
/** A line names its type within this many bytes. */
const HEAD_BYTES = 200
const MAX_LINE_BYTES = 8 * 1024 * 1024
const DAY_MS = 86_400_000
const WATCH_MS = 1000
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
    timestamp: z.string(),
    payload: z.object({ type: z.literal('task_started'), turn_id: z.string().optional() }),
  }),
])

/** Codex's ids of threads and turns are version 7 UUIDs, which begin with the time they were made. */
export function timeInId(id: string): number | undefined {
  return /^[\da-f]{8}-[\da-f]{4}-7/.test(id) ? Number.parseInt(id.replace('-', '').slice(0, 12), 16) : undefined
}

export async function findRollout(home: string, threadId: string): Promise<string | undefined> {
  const born = timeInId(threadId) ?? 0
  // The directory has the local date of whoever started the thread.
  const days = [born, born + DAY_MS, born - DAY_MS].map((time) => new Date(time).toISOString().slice(0, 10))
  for (const day of days) {
    const directory = join(home, 'sessions', ...day.split('-'))
    const name = (await readdir(directory).catch(() => [])).find((file) => file.endsWith(`${threadId}.jsonl`))
    if (name) return join(directory, name)
  }
  return undefined
}

/** Calls `onGrowth` when the thread's rollout has grown. Returns a function that ends the watch. */
export function watchRollout(home: string, getThreadId: () => string | undefined, onGrowth: () => void): () => void {
  let path: string | undefined
  let knownSize = 0
  const check = async (): Promise<void> => {
    const threadId = getThreadId()
    path ??= threadId && (await findRollout(home, threadId))
    const size = path ? (await stat(path)).size : 0
    if (size > knownSize) onGrowth()
    knownSize = size
  }
  const timer = setInterval(() => void check().catch(logged("A thread's rollout could not be watched")), WATCH_MS)
  return () => clearInterval(timer)
}

/** The facts of the rollout's last turn, if it began at `since` or later. What cannot be read is left out. */
export async function readTurnFacts(path: string | undefined, since: number): Promise<TurnFacts> {
  return path === undefined ? {} : scan(path, since).catch(logged("A thread's rollout could not be read", {}))
}

/** The same for a turn that Codex has just reported as completed, and may not have written out yet. */
export async function readCompletedTurn(path: string | undefined, since: number): Promise<TurnFacts> {
  for (let tries = 0; path !== undefined && tries < FLUSH_TRIES; tries++) {
    if (await endsWithTurn(path).catch(() => true)) break
    await delay(FLUSH_POLL_MS)
  }
  return readTurnFacts(path, since)
}

async function endsWithTurn(path: string): Promise<boolean> {
  for await (const text of wantedLinesBackward(path)) return TURN_END.test(text.slice(0, HEAD_BYTES))
  return false
}

async function scan(path: string, since: number): Promise<TurnFacts> {
  let context: z.infer<typeof TurnContext> | undefined
  let usage: Usage | undefined
  let start: { readonly turnId: string | undefined } | undefined
  let last: Counts | undefined
  let before: Usage | undefined
  for await (const text of wantedLinesBackward(path)) {
    const line = tryJson(Line, text)
    if (line?.type === 'turn_context' && !start) context ??= line.payload
    else if (line?.type === 'token_usage_record' && !start) usage ??= line.payload.turn_token_usage
    else if (line?.type !== 'event_msg') continue
    else if ('timestamp' in line) {
      if (!start && Date.parse(line.timestamp) < since) return {}
      start ??= { turnId: line.payload.turn_id }
      if (usage || !last) break
    } else if (start) {
      // An older Codex keeps only the thread's total, so the total before this turn is needed too.
      before = line.payload.info.total_token_usage
      break
    } else {
      const { info } = line.payload
      last ??= info
      // A fork's file begins with its parent's total already spent.
      before = subtract(info.total_token_usage, info.last_token_usage)
    }
  }
  const windowTokens = last?.model_context_window
  return {
    codexTurnId: context?.turn_id ?? start?.turnId ?? null,
    actualModel: context?.model ?? null,
    actualEffort: context?.effort ?? null,
    actualSandbox: context?.sandbox_policy?.type ?? null,
    usage: usage ?? (last && before ? subtract(last.total_token_usage, before) : null),
    ...(last && windowTokens && { context: { usedTokens: countTokens(last.last_token_usage), windowTokens } }),
  }
}

const countTokens = (usage: Usage): number => usage.total_tokens ?? usage.input_tokens + usage.output_tokens

function subtract(total: Usage, part: Usage): Usage {
  return Object.fromEntries(Object.entries(total).map(([key, count]) => [key, count - (part[key] ?? 0)])) as Usage
}

/** Looks only at how each line begins, and reads whole just those that are wanted. */
async function* wantedLinesBackward(path: string): AsyncGenerator<string> {
  const file = await open(path)
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES + HEAD_BYTES)
    let lineEnd = (await file.stat()).size
    for (let chunkEnd = lineEnd; chunkEnd > 0; chunkEnd -= CHUNK_BYTES) {
      const position = Math.max(chunkEnd - CHUNK_BYTES, 0)
      // The bytes past the chunk hold the head of a line that begins at its end.
      await file.read(buffer, 0, buffer.length, position)
      for (const start of lineStarts(buffer.subarray(0, chunkEnd - position), position === 0)) {
        const length = lineEnd - position - start
        lineEnd -= length
        const head = buffer.toString('latin1', start, start + Math.min(length, HEAD_BYTES))
        if (length > MAX_LINE_BYTES || !WANTED.test(head)) continue
        yield (await file.read(Buffer.alloc(length), 0, length, lineEnd)).buffer.toString()
      }
    }
  } finally {
    await file.close()
  }
}

/** Last first. */
function lineStarts(chunk: Buffer, beginsFile: boolean): number[] {
  const starts = beginsFile ? [0] : []
  for (let at = chunk.indexOf(0x0a); at !== -1; at = chunk.indexOf(0x0a, at + 1)) starts.push(at + 1)
  return starts.reverse()
}
