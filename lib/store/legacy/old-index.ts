/** Reads `conversations.json`, the index of dsh-codex-handoff. */
import { win32 } from 'node:path'
import { z } from 'zod'
import { messageOf } from '../../contract/errors.ts'
import { RecordId, Slug, ThreadId } from '../../contract/settings.ts'
import { FILES, type Layout } from '../files/layout.ts'
import { readRecord } from '../files/records.ts'
import { lenient, OldNumber, OldTime, oneLine } from './old-values.ts'

const ListedTurn = z
  .object({
    id: z.string(),
    at: lenient(OldTime),
    promptFile: lenient(z.string()),
    exitCode: lenient(OldNumber),
    durationMs: lenient(OldNumber),
    failed: lenient(z.boolean()),
  })
  .transform(({ id, promptFile, ...turn }) => {
    // Only the file's name is used: its directory may be another machine's, or lead out of the store.
    const suffix = FILES.prompt[1]
    return { ...turn, id: promptFile?.endsWith(suffix) ? win32.basename(promptFile, suffix) : id }
  })
  .refine(({ id }) => RecordId.safeParse(id).success)

const ListedConversation = z.object({
  id: RecordId,
  title: lenient(z.string().transform(oneLine).pipe(z.string().min(1))),
  threadId: lenient(ThreadId),
  model: lenient(Slug),
  reasoning: lenient(Slug),
  createdAt: lenient(OldTime),
  updatedAt: lenient(OldTime),
  turns: z.array(lenient(ListedTurn)).catch([]),
})

export type ListedConversation = z.output<typeof ListedConversation>
export type ListedTurn = z.output<typeof ListedTurn> & { readonly conversationId: string }

export interface OldIndex {
  readonly conversations: ReadonlyMap<string, ListedConversation>
  readonly turns: ReadonlyMap<string, ListedTurn>
  readonly warnings: readonly string[]
}

/** Never throws: each turn's own JSON names its conversation, so little is lost with this file. */
export function readOldIndex(layout: Layout): OldIndex {
  const path = layout.oldIndex
  const conversations = new Map<string, ListedConversation>()
  const turns = new Map<string, ListedTurn>()
  const warnings: string[] = []
  try {
    const file = readRecord(path, z.object({ conversations: z.array(lenient(ListedConversation)) }))
    for (const [at, conversation] of (file?.conversations ?? []).entries()) {
      if (conversation === null || conversation.turns.includes(null))
        warnings.push(`Entry ${at + 1} of ${path} is damaged.`)
      if (conversation === null) continue
      conversations.set(conversation.id, conversation)
      for (const turn of conversation.turns) if (turn) turns.set(turn.id, { ...turn, conversationId: conversation.id })
    }
  } catch (error) {
    warnings.push(messageOf(error))
  }
  return { conversations, turns, warnings }
}
