/** Translates the lines of `codex exec --json`. A line that is not known here is in the raw log, and nowhere else. */
import { z } from 'zod'
import type { Item } from '../../contract/items.ts'
import { clipOutput } from '../../contract/progress.ts'
import { ThreadId } from '../../contract/settings.ts'
import { tryJson } from '../../system/json.ts'
import { innerSentence } from '../failure.ts'
import { Status, shortPath, toolStep } from '../steps.ts'

const id = z.string()

const ExecItem = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['agent_message', 'reasoning']), id, text: z.string() }),
  z.object({ type: z.literal('error'), id, message: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    id,
    command: z.string(),
    aggregated_output: z.string().nullish(),
    exit_code: z.number().nullish(),
    status: Status,
  }),
  z.object({
    type: z.literal('file_change'),
    id,
    changes: z.array(z.object({ path: z.string(), kind: z.enum(['add', 'delete', 'update']).catch('update') })),
    status: Status,
  }),
  z.object({
    type: z.literal('mcp_tool_call'),
    id,
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown().optional(),
    status: Status,
  }),
  z.object({ type: z.literal('web_search'), id, query: z.string() }),
  z.object({
    type: z.literal('todo_list'),
    id,
    items: z.array(z.object({ text: z.string(), completed: z.boolean() })),
  }),
])

const ExecLine = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: ThreadId }),
  z.object({ type: z.literal('turn.completed') }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.updated', 'item.completed']), item: ExecItem }),
])

export type ExecEvent =
  | { readonly type: 'thread'; readonly threadId: string }
  | { readonly type: 'item'; readonly item: Item }
  | { readonly type: 'warning' | 'failed'; readonly text: string }
  | { readonly type: 'completed' }

export function parseExecLine(text: string, workspace: string): ExecEvent | undefined {
  const line = tryJson(ExecLine, text)
  if (line === undefined) return undefined
  switch (line.type) {
    case 'thread.started':
      return { type: 'thread', threadId: line.thread_id }
    case 'turn.completed':
      return { type: 'completed' }
    case 'turn.failed':
      return { type: 'failed', text: line.error.message }
    case 'error':
      return { type: 'warning', text: innerSentence(line.message) }
    default:
      return { type: 'item', item: itemOf(line.item, line.type === 'item.completed', workspace) }
  }
}

function itemOf(item: z.infer<typeof ExecItem>, completed: boolean, workspace: string): Item {
  const { id } = item
  switch (item.type) {
    case 'agent_message':
      return { type: 'message', id, text: item.text }
    case 'reasoning':
      return { type: 'reasoning', id, text: item.text }
    case 'error':
      return { type: 'warning', id, text: innerSentence(item.message) }
    case 'command_execution': {
      const { command, status, exit_code: exitCode = null } = item
      return { type: 'command', id, command, ...clipOutput(item.aggregated_output ?? ''), exitCode, status }
    }
    case 'file_change': {
      const changes = item.changes.map(({ path, kind }) => ({ path: shortPath(workspace, path), kind }))
      return { type: 'fileChange', id, changes, status: item.status }
    }
    case 'mcp_tool_call':
      return toolStep(id, `${item.server}.${item.tool}`, item.arguments, item.status)
    case 'web_search':
      return toolStep(id, 'web_search', item.query, completed ? 'completed' : 'running')
    case 'todo_list': {
      const steps = item.items.map((step) => ({
        text: step.text,
        status: step.completed ? ('completed' as const) : ('pending' as const),
      }))
      return { type: 'plan', id, steps }
    }
  }
}
