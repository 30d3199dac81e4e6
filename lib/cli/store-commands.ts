/** The commands on the store as a whole: `restore`, `forget` and `prune`. */
import type { Command } from 'commander'
import { z } from 'zod'
import { parseRequest } from '../contract/requests.ts'
import type { Restorable } from '../contract/store.ts'
import { show } from './output.ts'
import { command, type Flags, inWorkspace } from './session.ts'

const DAY_MS = 86_400_000
const PruneFlags = z.object({ '--days': z.coerce.number('must be a number of days').min(0) })

export function addStoreCommands(program: Command): void {
  for (const [name, description, done] of [
    ['restore', 'bring back the conversations that .bridge/ has lost, from the second copy', 'Restored'],
    ['forget', 'erase the conversations that .bridge/ has lost from the second copy too', 'Erased'],
  ] as const) {
    command(program, name, description).action((flags: Flags) =>
      inWorkspace(flags, {}, async ({ store }) => {
        const { restorable } = await store.list({ archived: false, limit: 1 })
        await store[name]()
        show(flags.json, { ok: true }, () => [
          restorable ? `${done} ${countConversations(restorable)}.` : 'Nothing is lost.',
        ])
      }),
    )
  }

  command(program, 'prune', "remove Codex's old raw logs; prompts, replies and records stay")
    .option('--days <days>', 'keep the logs of this many days', '30')
    .action((flags: Flags & { days: string }) =>
      inWorkspace(flags, {}, async ({ store }) => {
        const days = parseRequest(PruneFlags, { '--days': flags.days })['--days']
        const pruned = await store.pruneLogs({ olderThanMs: days * DAY_MS })
        show(flags.json, pruned, ({ files, bytes }) => [`Removed ${files} log files, ${(bytes / 1e6).toFixed(1)} MB.`])
      }),
    )
}

export function describeRestorable(restorable: Restorable): string {
  const advice = 'Run `codex-bridge restore` to bring that back, or `codex-bridge forget` to erase it.'
  return `.bridge/ has lost ${countConversations(restorable)}, of which there is a second copy. ${advice}\n`
}

const countConversations = ({ conversations }: Restorable): string =>
  `${conversations} ${conversations === 1 ? 'conversation' : 'conversations'}`
