/** Reads a turn of dsh-codex-handoff or gpt_bridge.ps1 as one of ours. */
import { lstatSync } from 'node:fs'
import { z } from 'zod'
import { RecordId, Slug, ThreadId } from '../../contract/settings.ts'
import { buildTurn, type Turn, TurnMeta, type TurnState, UNKNOWN_META, Usage } from '../../contract/turn.ts'
import { logOnce } from '../../system/log.ts'
import { readText } from '../files/io.ts'
import type { Layout } from '../files/layout.ts'
import type { ListedTurn } from './old-index.ts'
import { lenient, OldNumber, OldTime } from './old-values.ts'

/** How dsh-codex-handoff begins the reply of a failed turn. */
const NO_REPLY = '(无回复)'
const LOG_HEAD_BYTES = 256 * 1024

const OldRecord = z.object({
  conversationId: lenient(RecordId),
  state: lenient(z.string()),
  created_at: lenient(OldTime),
  model: lenient(Slug),
  reasoning: lenient(Slug),
  actualModel: lenient(Slug),
  actualEffort: lenient(Slug),
  thread_id: lenient(ThreadId),
  threadId: lenient(ThreadId),
  resumeThreadId: lenient(ThreadId),
  exit_code: lenient(OldNumber),
  duration_s: lenient(OldNumber),
  usage: lenient(z.record(z.string(), OldNumber).pipe(Usage)),
  error: lenient(z.string().min(1)),
})
type OldRecord = z.output<typeof OldRecord>

export interface TurnFiles {
  readonly prompt: string | undefined
  readonly reply: string | undefined
  readonly json: Record<string, unknown> | undefined
  readonly damaged: string | undefined
}

export function parseOldTurn(layout: Layout, id: string, files: TurnFiles, listed: ListedTurn | undefined): Turn {
  const record = OldRecord.parse(files.json ?? {})
  const reply = tidy(files.reply)
  const exitCode = record.exit_code ?? listed?.exitCode ?? null
  const error = record.error ?? (reply.startsWith(NO_REPLY) ? reply.slice(NO_REPLY.length).trim() : undefined)
  const failed = error !== undefined || Boolean(exitCode) || listed?.failed === true
  const meta: TurnMeta = {
    ...Object.fromEntries(Object.entries(files.json ?? {}).filter(([key]) => !Object.hasOwn(TurnMeta.shape, key))),
    ...UNKNOWN_META,
    id,
    conversationId: listed?.conversationId ?? record.conversationId ?? id,
    state: inferState(record, failed, reply),
    created_at: new Date(listed?.at ?? record.created_at ?? inferTime(layout, id)).toISOString(),
    duration_s: record.duration_s ?? (listed?.durationMs ? listed.durationMs / 1000 : null),
    exit_code: exitCode,
    threadId: namedThread(record) ?? findThreadInLog(layout, id),
    model: record.model,
    reasoning: record.reasoning,
    actualModel: record.actualModel,
    actualEffort: record.actualEffort,
    usage: record.usage,
    ...(record.usage && { usageScope: 'thread' }),
    ...(error && { error }),
  }
  return buildTurn({ meta, prompt: tidy(files.prompt), reply, old: true, damaged: files.damaged })
}

const namedThread = (record: OldRecord): string | null => record.thread_id ?? record.threadId ?? record.resumeThreadId

/** Whether the turn's raw log is all that names its thread. */
export function dependsOnLog(layout: Layout, { id, old }: Pick<Turn, 'id' | 'old'>): boolean {
  if (!old || findThreadInLog(layout, id) === null) return false
  try {
    return namedThread(OldRecord.parse(JSON.parse(readText(layout.file('meta', id)) ?? '{}'))) === null
  } catch {
    return true // The record is damaged, and the turn says so.
  }
}

function inferState({ state }: OldRecord, failed: boolean, reply: string): TurnState {
  if (failed || state === 'failed') return 'failed'
  // `running` is what a crash left behind, and then there is no reply either.
  return reply !== '' || state === 'done' ? 'done' : 'interrupted'
}

/** PowerShell writes CRLF, and ends every file with one. */
function tidy(text = ''): string {
  return text.replaceAll(/\r+\n|\r/g, '\n').trimEnd()
}

/** The local time in the id, else when the prompt was saved. */
function inferTime(layout: Layout, id: string): number {
  const named = id.replace(/^.*?(\d{4})(\d\d)(\d\d)[-_](\d\d)(\d\d)(\d\d).*$|.*/, '$1-$2-$3T$4:$5:$6')
  return Date.parse(named) || Math.round(lstatSync(layout.file('prompt', id), { throwIfNoEntry: false })?.mtimeMs ?? 0)
}

/** The first thread that the log of `codex exec --json` names. */
export function findThreadInLog(layout: Layout, id: string): string | null {
  try {
    const log = readText(layout.file('stdout', id), LOG_HEAD_BYTES) ?? ''
    return ThreadId.safeParse(/"thread_id"\s*:\s*"([^"]*)"/.exec(log)?.[1]).data ?? null
  } catch (error) {
    logOnce('A raw log could not be read', error)
    return null
  }
}

/** What the user asked, without the template that the script wrapped it in. */
export function extractRequest(prompt: string): string {
  const heading = /^# Bridge message/.test(prompt.trimStart()) ? /^## Request\b.*$/m.exec(prompt) : null
  return heading ? prompt.slice(heading.index + heading[0].length) : prompt
}
