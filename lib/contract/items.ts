/** The steps of a turn, in the same form whichever engine ran it. */
import { z } from 'zod'

const id = z.string()
const status = z.enum(['running', 'completed', 'failed', 'declined'])

const FileChange = z.object({
  path: z.string(),
  kind: z.enum(['add', 'delete', 'update']),
  /** The hunks of a unified diff. Only the live engine knows them. */
  diff: z.string().optional(),
  movedTo: z.string().optional(),
})
export type FileChange = z.infer<typeof FileChange>

export const Question = z.object({
  id,
  header: z.string(),
  question: z.string(),
  /** Besides these, the user may type an answer. */
  options: z.array(z.object({ label: z.string(), description: z.string() })),
  /** The answer is not shown or recorded. */
  secret: z.boolean(),
})
export type Question = z.infer<typeof Question>

/** What Codex asks of the user. */
const Ask = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('command'),
    command: z.string(),
    cwd: z.string().nullable(),
    reason: z.string().nullable(),
    /** The host that the command wants to reach, when that is what is asked. */
    network: z.string().nullable(),
  }),
  z.object({
    kind: z.literal('fileChange'),
    changes: z.array(FileChange),
    reason: z.string().nullable(),
    /** A directory that Codex wants to keep writing to. */
    grantRoot: z.string().nullable(),
  }),
  z.object({ kind: z.literal('question'), questions: z.array(Question) }),
  z.object({ kind: z.literal('unknown'), method: z.string() }),
])
export type Ask = z.infer<typeof Ask>

/** Question id to answer. */
export const Answers = z.record(z.string(), z.string())
export type Answers = z.infer<typeof Answers>

export const Item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), id, text: z.string() }),
  z.object({ type: z.literal('reasoning'), id, text: z.string() }),
  z.object({ type: z.literal('warning'), id, text: z.string() }),
  z.object({ type: z.literal('steer'), id, text: z.string() }),
  z.object({
    type: z.literal('command'),
    id,
    command: z.string(),
    /** The end of the output. */
    output: z.string(),
    /** How much came before `output`. The turn's raw log has it. */
    omittedChars: z.number(),
    exitCode: z.number().nullable(),
    status,
  }),
  z.object({ type: z.literal('fileChange'), id, changes: z.array(FileChange), status }),
  /** An MCP call, a web search, or the like. */
  z.object({
    type: z.literal('tool'),
    id,
    name: z.string(),
    detail: z.string(),
    status,
    /** Set when the step stands for a stored item that this release cannot read. It is what gets written back. */
    original: z.unknown().optional(),
  }),
  z.object({
    type: z.literal('plan'),
    id,
    steps: z.array(z.object({ text: z.string(), status: z.enum(['pending', 'running', 'completed']) })),
  }),
  /** All that the turn's patches changed, file by file. Live engine only. */
  z.object({ type: z.literal('diff'), id, files: z.array(FileChange) }),
  z.object({
    type: z.literal('approval'),
    id,
    ask: Ask,
    /** `expired` (no answer in time) and `unattended` (no one to ask) are denials too. */
    decision: z.enum(['pending', 'allowed', 'denied', 'expired', 'unattended']),
    answers: Answers.optional(),
  }),
])
export type Item = z.infer<typeof Item>

/** One change to a running turn's items: a whole item, or more of a message, a reasoning summary or an output. */
export const Progress = z.discriminatedUnion('type', [
  z.object({ type: z.literal('item'), item: Item }),
  z.object({ type: z.enum(['delta', 'reasoningDelta', 'outputDelta']), itemId: id, text: z.string() }),
])
export type Progress = z.infer<typeof Progress>
