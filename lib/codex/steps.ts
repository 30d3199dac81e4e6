/** What the two engines' translations of Codex's steps have in common. */
import { isAbsolute, relative } from 'node:path'
import { z } from 'zod'
import type { Item } from '../contract/items.ts'
import { logOnce } from '../system/log.ts'
import { head } from '../system/text.ts'

const MAX_DETAIL_CHARS = 2000

/** Anything else is one of Codex's spellings of "in progress". */
export const Status = z.string().pipe(z.enum(['completed', 'failed', 'declined', 'running']).catch('running'))
type Status = z.infer<typeof Status>

/** From the workspace when it is inside it. */
export function shortPath(workspace: string, path: string): string {
  const inside = isAbsolute(path) ? relative(workspace, path) : path
  return /^\.\.([\\/]|$)/.test(inside) || isAbsolute(inside) ? path : inside
}

export function toolStep(id: string, name: string, detail: unknown, status: Status): Item {
  const text = typeof detail === 'string' ? detail : JSON.stringify(detail ?? {})
  return { type: 'tool', id, name, detail: head(text, MAX_DETAIL_CHARS), status }
}

/** All that Codex's items have in common. */
export const AnyItem = z.looseObject({ type: z.string(), id: z.string() })

/** A step for an item whose kind or shape is not known here. */
export function unknownStep({ type, id, ...fields }: z.infer<typeof AnyItem>, completed: boolean): Item {
  logOnce(`Codex sent an item that is not understood (${type}). It is shown as a plain step.`)
  return toolStep(id, type, fields, completed ? 'completed' : 'running')
}
