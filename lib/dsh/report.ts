/** What the agent reads of a turn. It always ends with the conversation's id, without which the agent cannot go on. */

import type { ActiveTurn } from '../bridge/turn/active-turn.ts'
import { buildResult } from '../bridge/turn/outcome.ts'
import type { Needs } from '../bridge/workspace.ts'
import type { TurnResult } from '../contract/responses.ts'

/** The result, with a reply past `maxOutputChars` cut and a pointer to the whole of it. */
export async function boundedResult(
  { options, store }: Needs<'options' | 'store'>,
  { finished }: ActiveTurn,
): Promise<TurnResult> {
  const result = buildResult(await finished)
  const { maxOutputChars } = options
  if (result.reply.length <= maxOutputChars) return result
  const { structured: _structured, reply, ...rest } = result
  const file = store.filePath('reply', result.turnId)
  const pointer = `[Cut at ${maxOutputChars} of ${reply.length} characters. The whole reply is in ${file}]`
  return { ...rest, reply: `${reply.slice(0, maxOutputChars).toWellFormed()}\n\n${pointer}` }
}

export function formatReport({ reply, state, error, changedFiles, warnings, conversationId }: TurnResult): string {
  const sections = [
    state === 'done' ? reply || 'Codex finished with no reply.' : `The turn ended as ${state}. ${error ?? ''}`.trim(),
    state !== 'done' && reply && `Its last message:\n${reply}`,
    changedFiles.length > 0 &&
      `Files changed:\n${changedFiles.map(({ kind, path }) => `- ${kind} ${path}`).join('\n')}`,
    [...new Set(warnings)]
      .slice(-5)
      .map((warning) => `Warning: ${warning}`)
      .join('\n'),
    idLine(conversationId),
  ]
  return sections.filter(Boolean).join('\n\n')
}

export const idLine = (conversationId: string): string => `conversationId: ${conversationId}`
