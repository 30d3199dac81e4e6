/** A whole conversation as one document, with what was said outside the bridge in its place. */
import type { ExportRequest } from '../../contract/requests.ts'
import type { ReadResponse } from '../../contract/responses.ts'
import type { Turn } from '../../contract/turn.ts'
import { describeStep } from '../events/narration.ts'
import type { Recovering } from '../turn/recovery.ts'
import type { Needs } from '../workspace.ts'
import { read } from './records.ts'

export interface Document {
  readonly fileName: string
  readonly mediaType: string
  readonly text: string
}

export async function exportConversation(
  workspace: Needs<Recovering>,
  { id, format }: ExportRequest,
): Promise<Document> {
  const conversation = await read(workspace, { id, timeline: true })
  return format === 'json'
    ? {
        fileName: `${conversation.id}.json`,
        mediaType: 'application/json',
        text: `${JSON.stringify(conversation, null, 2)}\n`,
      }
    : { fileName: `${conversation.id}.md`, mediaType: 'text/markdown', text: toMarkdown(conversation) }
}

export function toMarkdown({ id, title, threadId, turns, codexTimeline }: ReadResponse): string {
  const external = (codexTimeline?.messages ?? []).filter((message) => message.external)
  const entries = [
    ...turns.map((turn) => ({ at: turn.at, blocks: turnToBlocks(turn) })),
    ...external.map(({ role, text, at }) => ({
      at,
      blocks: [heading(role === 'user' ? 'You' : 'GPT', new Date(at).toISOString(), 'outside the bridge'), text],
    })),
  ].sort((a, b) => a.at - b.at)
  const problem = codexTimeline?.problem
  const blocks = [
    `# ${title.replaceAll('\n', ' ')}`,
    `Conversation \`${id}\`${threadId ? `, Codex thread \`${threadId}\`` : ''}`,
    problem && `> Turns made outside the bridge are missing. ${problem.error}`,
    ...entries.flatMap((entry) => entry.blocks),
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}

function turnToBlocks({ at, state, prompt, reply, items, meta, damaged }: Turn): (string | undefined)[] {
  const lastMessage = items.findLast((item) => item.type === 'message' && item.text === reply)
  const steps = items.flatMap((item) => (item === lastMessage ? [] : (describeStep(item) ?? [])))
  return [
    heading('You', new Date(at).toISOString()),
    prompt,
    heading(
      'GPT',
      meta.actualModel ?? meta.model,
      meta.actualEffort ?? meta.reasoning,
      state === 'done' ? null : state,
    ),
    // Indented, a step is code whatever it holds.
    steps.join('\n').replaceAll(/^(?=.)/gm, '    '),
    reply,
    ...[meta.error, damaged].map((fault) => fault && `> ${fault.replaceAll('\n', ' ')}`),
  ]
}

const heading = (...parts: (string | null)[]): string => `## ${parts.filter(Boolean).join(' · ')}`
