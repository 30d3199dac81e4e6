/** Runs a turn as a DSH job, under either shape of the jobs service. */
import { narrate } from '../bridge/events/narration.ts'
import type { ActiveTurn } from '../bridge/turn/active-turn.ts'
import { messageOf } from '../contract/errors.ts'
import type { TurnResult } from '../contract/responses.ts'
import { formatReport } from './report.ts'
import type { JobOutcome, Jobs, ToolCall } from './services.ts'

/** What is kept of progress that no one has read. */
const UNREAD_CHARS = 8000
const STATUS = { done: 'completed', cancelled: 'killed' } as Readonly<Record<string, JobOutcome['status']>>

export interface JobSpec {
  readonly label: string
  readonly call: ToolCall
  /** Called only once DSH has taken the job. */
  send(signal: AbortSignal): Promise<ActiveTurn>
  result(turn: ActiveTurn): Promise<TurnResult>
}

export async function startJob(jobs: Jobs, spec: JobSpec): Promise<{ jobId: string; turn: ActiveTurn }> {
  const { label, send } = spec
  const { agent, callId, rootCallId = callId } = spec.call
  const newer = jobs.readAt !== undefined
  const sent = Promise.withResolvers<ActiveTurn>()
  const jobId = jobs.start({
    kind: 'codex',
    label,
    owner: newer ? agent?.session.id : agent,
    ...(newer && { toolCall: { callId, rootCallId } }),
    run(handle) {
      const kill = new AbortController()
      let unread = ''
      const append = (text: string): void => {
        if (handle) handle.append(text)
        else unread = (unread + text).slice(-UNREAD_CHARS).toWellFormed()
      }
      const follow = async (turn: ActiveTurn): Promise<JobOutcome> => {
        // The reply comes once, in the report.
        narrate(turn, (text, messageId) => messageId === undefined && append(text))
        const result = await spec.result(turn)
        const status = STATUS[result.state] ?? 'failed'
        if (newer) return { status, result: formatReport(result) }
        // The older shape reads no final text from a job that has progress.
        unread += `${unread && '\n'}${formatReport(result)}`
        return { status }
      }
      const readOutput = (): string => {
        const text = unread
        unread = ''
        return text
      }
      sent.resolve(send(kill.signal))
      return {
        cancel: () => kill.abort(),
        done: sent.promise.then(follow, (error: unknown) => ({ status: 'failed', detail: messageOf(error) })),
        ...(!newer && { readOutput }),
      }
    },
  })
  return { jobId, turn: await sent.promise }
}
