/** The text of a conversation's turns that were made in Codex, kept so that a search finds it. One turn a line. */
import { z } from 'zod'
import { tryJson } from '../../system/json.ts'
import { logOnce } from '../../system/log.ts'
import { readText } from './io.ts'
import type { Layout } from './layout.ts'

/** `id` is Codex's id of the turn. */
const ExternalText = z.looseObject({ id: z.string(), at: z.number(), text: z.string() })
export interface ExternalText {
  readonly id: string
  readonly at: number
  readonly text: string
}

/** Oldest first. A line that cannot be read is left out: Codex still has the turn. */
export function readExternalText(layout: Layout, conversationId: string): ExternalText[] {
  const lines = readText(layout.file('external', conversationId))?.split(/[\r\n]/) ?? []
  return lines.flatMap((line) => {
    const turn = tryJson(ExternalText, line)
    if (turn === undefined && line.trim() !== '') logOnce('The saved text of a turn made in Codex could not be read')
    return turn ?? []
  })
}

/** The file's content with these turns added or replaced, or `undefined` when it holds them already. */
export function mergeExternalText(saved: readonly ExternalText[], turns: readonly ExternalText[]): string | undefined {
  const byId = new Map(saved.map((turn) => [turn.id, turn]))
  const format = (): string =>
    [...byId.values()]
      .sort((a, b) => a.at - b.at)
      .map((turn) => `${JSON.stringify(turn)}\n`)
      .join('')
  const before = format()
  for (const { id, at, text } of turns) byId.set(id, { ...byId.get(id), id, at, text })
  const after = format()
  return after === before ? undefined : after
}
