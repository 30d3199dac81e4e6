/** Runs a turn as a DSH job, under either shape of the jobs service. */
import { narrate } from '../bridge/turn/narration.ts'
import type { Run } from '../bridge/turn/run.ts'
import { messageOf } from '../contract/errors.ts'
import { boundedResult, reportOf } from './report.ts'
import type { Agent, JobOutcome, Jobs } from './services.ts'

/** What is kept of progress that no one has read. */
const UNREAD_CHARS = 8000
const STATUS = { done: 'completed', cancelled: 'killed' } as Readonly<Record<string, JobOutcome['status']>>

export interface JobSpec {
  readonly label: string
  readonly agent: Agent | undefined
  /** Called only once DSH has taken the job. */
  send(signal: AbortSignal): Promise<Run>
}

export async function startJob(jobs: Jobs, { label, agent, send }: JobSpec): Promise<{ jobId: string; run: Run }> {
  const newer = jobs.readAt !== undefined
  const sent = Promise.withResolvers<Run>()
  const jobId = jobs.start({
    kind: 'codex',
    label,
    owner: newer ? agent?.session.id : agent,
    run(handle) {
      const kill = new AbortController()
      let unread = ''
      const append = (text: string): void => {
        if (handle) handle.append(text)
        else unread = (unread + text).slice(-UNREAD_CHARS).toWellFormed()
      }
      const follow = async (run: Run): Promise<JobOutcome> => {
        // The reply comes once, in the report.
        narrate(run, (text, messageId) => messageId === undefined && append(text))
        const result = await boundedResult(run)
        const status = STATUS[result.state] ?? 'failed'
        if (newer) return { status, result: reportOf(result) }
        // The older shape reads no final text from a job that has progress.
        unread += `${unread && '\n'}${reportOf(result)}`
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
  return { jobId, run: await sent.promise }
}
