/** Translates app-server's requests to the user, and the verdicts on them. What cannot be shown in full is denied. */
import { z } from 'zod'
import type { Ask, FileChange } from '../../contract/items.ts'
import type { ServerRequest } from '../app-server/client.ts'
import type { Verdict } from '../engine.ts'

const text = z.string().nullable().default(null)

export const AskRequest = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('item/commandExecution/requestApproval'),
    command: text,
    cwd: text,
    reason: text,
    networkApprovalContext: z.object({ host: z.string() }).nullish(),
  }),
  z.object({ method: z.literal('item/fileChange/requestApproval'), itemId: z.string(), reason: text, grantRoot: text }),
  z.object({
    method: z.literal('item/tool/requestUserInput'),
    questions: z.array(
      z.object({
        id: z.string(),
        header: z.string(),
        question: z.string(),
        isSecret: z.boolean().default(false),
        options: z.array(z.object({ label: z.string(), description: z.string() })).nullish(),
      }),
    ),
  }),
])

/** A request to change files names only its step, so `patches` has the changes of each step. */
export function parseAsk({ method, params }: ServerRequest, patches: ReadonlyMap<string, FileChange[]>): Ask {
  const { data } = AskRequest.safeParse({ ...(params as object), method })
  switch (data?.method) {
    case 'item/commandExecution/requestApproval': {
      const { command, cwd, reason } = data
      if (command === null) return { kind: 'unknown', method }
      return { kind: 'command', command, cwd, reason, network: data.networkApprovalContext?.host ?? null }
    }
    case 'item/fileChange/requestApproval': {
      const changes = patches.get(data.itemId)
      if (changes === undefined) return { kind: 'unknown', method }
      return { kind: 'fileChange', changes, reason: data.reason, grantRoot: data.grantRoot }
    }
    case 'item/tool/requestUserInput': {
      const questions = data.questions.map(({ isSecret, options, ...rest }) => ({
        ...rest,
        options: options ?? [],
        secret: isSecret,
      }))
      return { kind: 'question', questions }
    }
    case undefined:
      return { kind: 'unknown', method }
  }
}

/** How a verdict is put to Codex, for each kind of request. */
export const ANSWERS = {
  'item/commandExecution/requestApproval': decision,
  'item/fileChange/requestApproval': decision,
  'item/tool/requestUserInput': ({ allow, answers = {} }: Verdict) => ({
    answers: Object.fromEntries(
      Object.entries(allow ? answers : {}).map(([id, answer]) => [id, { answers: [answer] }]),
    ),
  }),
  'item/permissions/requestApproval': () => ({ permissions: {}, scope: 'turn' }) as const,
  'mcpServer/elicitation/request': () => ({ action: 'decline', content: null, _meta: null }) as const,
}

function decision({ allow }: Verdict): { decision: 'accept' | 'decline' } {
  return { decision: allow ? 'accept' : 'decline' }
}

/** `undefined` answers with an error, which Codex takes for a denial. */
export function buildAnswer(method: string, verdict: Verdict): object | undefined {
  return Object.hasOwn(ANSWERS, method) ? ANSWERS[method as keyof typeof ANSWERS](verdict) : undefined
}
