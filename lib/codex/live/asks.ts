/** Translates app-server's requests to the user, and the verdicts on them. What cannot be shown in full is denied. */
import { z } from 'zod'
import type { Ask, FileChange } from '../../contract/items.ts'
import type { ServerRequest } from '../app-server/client.ts'
import type { Verdict } from '../engine.ts'

const text = z.string().nullable().default(null)

const Request = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('item/commandExecution/requestApproval'),
    command: z.string(),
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
export function askOf({ method, params }: ServerRequest, patches: ReadonlyMap<string, FileChange[]>): Ask {
  const { data } = Request.safeParse({ ...(params as object), method })
  switch (data?.method) {
    case 'item/commandExecution/requestApproval': {
      const { command, cwd, reason } = data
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

/** `undefined` answers with an error, which Codex takes for a denial. */
export function responseOf(method: string, { allow, answers = {} }: Verdict): object | undefined {
  switch (method) {
    case 'item/commandExecution/requestApproval':
    case 'item/fileChange/requestApproval':
      return { decision: allow ? 'accept' : 'decline' }
    case 'item/tool/requestUserInput': {
      const given = allow ? Object.entries(answers) : []
      return { answers: Object.fromEntries(given.map(([id, answer]) => [id, { answers: [answer] }])) }
    }
    case 'item/permissions/requestApproval':
      return { permissions: {}, scope: 'turn' }
    case 'mcpServer/elicitation/request':
      return { action: 'decline', content: null, _meta: null }
    default:
      return undefined
  }
}
