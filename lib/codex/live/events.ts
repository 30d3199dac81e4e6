/** Translates app-server's notifications. Unknown ones are ignored, and an item of an unknown kind becomes a plain step. */
import { z } from 'zod'
import type { Item, Progress } from '../../contract/items.ts'
import { clipOutput } from '../../contract/progress.ts'
import { logOnce } from '../../system/log.ts'
import { innerSentence } from '../failure.ts'
import { AnyItem, Status, shortPath, toolStep, unknownStep } from '../steps.ts'
import { parseDiff, patchToHunks } from './diff.ts'

const id = z.string()

const Change = z.object({
  path: z.string(),
  kind: z.object({ type: z.enum(['add', 'delete', 'update']).catch('update'), move_path: z.string().nullish() }),
  diff: z.string(),
})

export const LiveItem = z.discriminatedUnion('type', [
  z.object({ type: z.literal('userMessage'), id }),
  z.object({ type: z.literal('agentMessage'), id, text: z.string() }),
  z.object({ type: z.literal('reasoning'), id, summary: z.array(z.string()).default([]) }),
  z.object({
    type: z.literal('commandExecution'),
    id,
    command: z.string(),
    aggregatedOutput: z.string().nullish(),
    exitCode: z.number().nullish(),
    status: Status,
  }),
  z.object({ type: z.literal('fileChange'), id, changes: z.array(Change), status: Status }),
  z.object({
    type: z.literal('mcpToolCall'),
    id,
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown().optional(),
    status: Status,
  }),
  z.object({ type: z.literal('webSearch'), id, query: z.string() }),
])

const TurnError = z.object({ message: z.string(), additionalDetails: z.string().nullish() })
const Delta = z.object({ itemId: id, delta: z.string() })
const on = <const Method extends string, Shape extends z.ZodRawShape>(method: Method[], shape: Shape) =>
  z.object({ method: z.literal(method), threadId: z.string().nullish(), ...shape })

export const Notification = z.discriminatedUnion('method', [
  on(['item/started', 'item/completed'], { item: AnyItem }),
  on(['item/agentMessage/delta', 'item/commandExecution/outputDelta'], Delta.shape),
  on(['item/reasoning/summaryTextDelta'], Delta.shape),
  on(['item/reasoning/summaryPartAdded'], { itemId: id, summaryIndex: z.number() }),
  on(['turn/plan/updated'], { plan: z.array(z.object({ step: z.string(), status: z.string() })) }),
  on(['turn/diff/updated'], { diff: z.string() }),
  on(['turn/completed'], { turn: z.object({ id, status: z.string(), error: TurnError.nullish() }) }),
  on(['error'], { error: TurnError }),
  on(['warning'], { message: z.string() }),
  on(['serverRequest/resolved'], { requestId: z.union([z.string(), z.number()]) }),
])

const METHODS = new Set<string>(Notification.options.flatMap(({ shape }) => [...shape.method.values]))

export type LiveEvent =
  | Progress
  /** Codex has read a message of the user's: the prompt, or a steer. */
  | { readonly type: 'messageRead' }
  | { readonly type: 'warning'; readonly text: string }
  | { readonly type: 'withdrawn'; readonly requestId: string | number }
  | { readonly type: 'ended'; readonly failure: string | undefined }

export interface ThreadScope {
  readonly threadId: string
  readonly cwd: string
}

export function parseNotification(method: string, params: unknown, scope: ThreadScope): LiveEvent | undefined {
  if (!METHODS.has(method)) return undefined
  const { data, error } = Notification.safeParse({ ...(params as object), method })
  if (error) logOnce(`Codex's notification ${method} could not be read`, error)
  if (data?.method === 'serverRequest/resolved') return { type: 'withdrawn', requestId: data.requestId }
  // Codex's own subagents report through the same process.
  if (data === undefined || (data.threadId ?? scope.threadId) !== scope.threadId) return undefined
  switch (data.method) {
    case 'item/started':
    case 'item/completed': {
      const completed = data.method === 'item/completed'
      const known = LiveItem.safeParse(data.item).data
      if (known?.type === 'userMessage') return completed ? { type: 'messageRead' } : undefined
      const item = known ? translateItem(known, completed, scope.cwd) : unknownStep(data.item, completed)
      return 'text' in item && item.text === '' ? undefined : { type: 'item', item }
    }
    case 'item/agentMessage/delta':
      return { type: 'delta', itemId: data.itemId, text: data.delta }
    case 'item/commandExecution/outputDelta':
      return { type: 'outputDelta', itemId: data.itemId, text: data.delta }
    case 'item/reasoning/summaryTextDelta':
      return { type: 'reasoningDelta', itemId: data.itemId, text: data.delta }
    case 'item/reasoning/summaryPartAdded':
      return data.summaryIndex > 0 ? { type: 'reasoningDelta', itemId: data.itemId, text: '\n\n' } : undefined
    case 'turn/plan/updated': {
      const steps = data.plan.map(({ step, status }) => ({ text: step, status: PlanStatus.parse(status) }))
      return { type: 'item', item: { type: 'plan', id: 'plan', steps } }
    }
    case 'turn/diff/updated':
      return { type: 'item', item: { type: 'diff', id: 'diff', files: parseDiff(data.diff, scope.cwd) } }
    case 'turn/completed': {
      const { status, error } = data.turn
      const failure = status === 'completed' ? undefined : (error?.message ?? `the turn was ${status}`)
      return { type: 'ended', failure }
    }
    case 'error': {
      const { message, additionalDetails } = data.error
      return { type: 'warning', text: innerSentence(additionalDetails ? `${message} (${additionalDetails})` : message) }
    }
    case 'warning':
      return { type: 'warning', text: data.message }
  }
}

const PlanStatus = z.enum(['pending', 'completed', 'running']).catch('running')

type Step = Exclude<z.infer<typeof LiveItem>, { type: 'userMessage' }>

function translateItem(item: Step, completed: boolean, cwd: string): Item {
  const { id } = item
  switch (item.type) {
    case 'agentMessage':
      return { type: 'message', id, text: item.text }
    case 'reasoning':
      return { type: 'reasoning', id, text: item.summary.join('\n\n') }
    case 'commandExecution': {
      const { command, status, exitCode = null } = item
      return { type: 'command', id, command, ...clipOutput(item.aggregatedOutput ?? ''), exitCode, status }
    }
    case 'fileChange': {
      const changes = item.changes.map(({ path, kind, diff }) => ({
        path: shortPath(cwd, path),
        kind: kind.type,
        // Whole, because a person may be asked to approve exactly this.
        diff: patchToHunks(kind.type, diff),
        ...(kind.move_path && { movedTo: shortPath(cwd, kind.move_path) }),
      }))
      return { type: 'fileChange', id, changes, status: item.status }
    }
    case 'mcpToolCall':
      return toolStep(id, `${item.server}.${item.tool}`, item.arguments, item.status)
    case 'webSearch':
      return toolStep(id, 'web_search', item.query, completed ? 'completed' : 'running')
  }
}
