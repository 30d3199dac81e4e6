// Writes conversations as dsh-codex-handoff does, which is quicker than having them.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const START = Date.UTC(2025, 0, 1)

/** Title to number of turns, oldest conversation first. */
export function writeConversations(workspace: string, sizes: Record<string, number>) {
  const root = join(workspace, '.bridge')
  for (const box of ['inbox', 'outbox']) mkdirSync(join(root, box), { recursive: true })
  let minute = 0
  const conversations = Object.entries(sizes).map(([title, size], index) => {
    const conversationId = `c-old-${index}`
    const turns = Array.from({ length: size }, (_, turn) => {
      const at = START + ++minute * 60_000
      const id = `m-old-${String(minute).padStart(5, '0')}`
      const files = {
        promptFile: `outbox/${id}.prompt.md`,
        replyFile: `inbox/${id}.reply.md`,
        metaFile: `inbox/${id}.json`,
      }
      const meta = { id, conversationId, state: 'done', created_at: new Date(at).toISOString(), exit_code: 0 }
      writeFileSync(join(root, files.promptFile), `Question ${turn + 1}?`)
      writeFileSync(join(root, files.replyFile), `Answer ${turn + 1}.`)
      writeFileSync(join(root, files.metaFile), JSON.stringify(meta))
      return { id, at, ...files, exitCode: 0 }
    })
    return { id: conversationId, title, createdAt: turns[0].at, updatedAt: turns.at(-1).at, turns }
  })
  writeFileSync(join(root, 'conversations.json'), JSON.stringify({ version: 1, conversations }))
  return root
}
