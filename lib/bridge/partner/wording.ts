/** The parts of the texts that DSH's agent reads, whether they come as a tool's result or as a message. */
import { hash } from 'node:crypto'
import type { TurnResult } from '../../contract/responses.ts'
import type { Turn } from '../../contract/turn.ts'
import { head, keepEnds, titleOf } from '../../system/text.ts'
import { formatChanged } from '../changes/text.ts'
import type { Needs } from '../workspace.ts'

export const joinSections = (...sections: (string | false | undefined)[]): string =>
  sections.filter(Boolean).join('\n\n')

/** Without it the agent cannot go on with the conversation. */
export const idLine = (conversationId: string): string => `conversationId: ${conversationId}`

export const summarize = (source: string, text: string): string => [source, titleOf(text)].filter(Boolean).join(': ')

/** The tag holds a hash of the text, so the text cannot close it and go on as the user. */
export function quote(name: string, text: string, maxChars = text.length): string {
  const tag = `${name}-${hash('sha256', text).slice(0, 8)}`
  return `<${tag}>\n${keepEnds(text, Math.ceil(maxChars)).text}\n</${tag}>`
}

/** A reply past `maxOutputChars` is cut, with a pointer to the whole of it. */
export function cutReply(
  { options: { maxOutputChars }, store }: Needs<'options' | 'store'>,
  { id, reply }: Turn,
): string {
  if (reply.length <= maxOutputChars) return reply
  const pointer = `[Cut at ${maxOutputChars} of ${reply.length} characters. The whole reply is in ${store.filePath('reply', id)}]`
  return `${head(reply, maxOutputChars)}\n\n${pointer}`
}

const IN_WORKTREE =
  "They were changed in the conversation's worktree. codex_conversations shows which are not yet in the workspace, and applies or discards them."

/** Empty when the turn changed nothing. */
export function formatChanges({ changedFiles, changes, worktree }: TurnResult): string {
  const files = formatChanged(changedFiles, changes)
  return files && worktree ? `${files}\n${IN_WORKTREE}` : files
}

/** What a turn gave besides its reply: the questions that it left open, its images and its changes. */
export function formatExtras(result: TurnResult): string {
  const questions = result.questions.map(({ question, options }) =>
    options.length > 0 ? `${question} (${options.join(' / ')})` : question,
  )
  return joinSections(
    formatList('Codex asks, and your next message can answer:', questions),
    formatList('Images made:', result.generatedImages),
    formatChanges(result),
  )
}

export const formatList = (heading: string, lines: readonly string[]): string =>
  lines.length === 0 ? '' : [heading, ...lines.map((line) => `- ${line}`)].join('\n')
