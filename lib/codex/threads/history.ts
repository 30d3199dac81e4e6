/** Reads Codex's own threads through app-server, which takes care of forks, compression and huge files. */
import { z } from 'zod'
import type { ThreadsRequest } from '../../contract/requests.ts'
import type { CodexThread } from '../../contract/responses.ts'
import { Slug, ThreadId } from '../../contract/settings.ts'
import { titleOf } from '../../system/text.ts'
import { AppServer } from '../app-server/client.ts'
import type { Codex } from '../launch/program.ts'
import { timeInId } from './rollout.ts'

const IDLE_MS = 10_000
const TURNS_A_PAGE = 50
/** Threads that people talk in. The others are those of Codex's own subagents. */
const SOURCES = ['cli', 'vscode', 'exec', 'appServer', 'unknown']

const Thread = z.object({
  id: ThreadId,
  name: z.string().nullish(),
  preview: z.string(),
  cwd: z.string(),
  path: z.string().nullish(),
  model: Slug.nullable().catch(null),
  reasoningEffort: Slug.nullable().catch(null),
  createdAt: z.number(),
  updatedAt: z.number(),
})

const Said = z.object({
  type: z.string(),
  startedAtMs: z.number().nullish(),
  text: z.string().optional().catch(undefined),
  content: z.array(z.object({ text: z.string().optional() })).catch([]),
})

const TurnSummary = z.object({
  id: z.string(),
  status: z.string(),
  startedAt: z.number().nullish(),
  completedAt: z.number().nullish(),
  items: z.array(Said),
})

const pageOf = <Row extends z.ZodType>(row: Row) => z.object({ data: z.array(row), nextCursor: z.string().nullish() })

export interface CodexTurn {
  readonly id: string
  readonly completed: boolean
  readonly startedAt: number
  readonly endedAt: number
  readonly messages: readonly { readonly role: 'user' | 'assistant'; readonly text: string; readonly at: number }[]
}

/** It only reads, so its process holds no thread, and stays a little while for the next question. */
export class History {
  readonly #codex: Codex
  #server: Promise<AppServer> | undefined
  #users = 0
  #timer: NodeJS.Timeout | undefined

  constructor(codex: Codex) {
    this.#codex = codex
  }

  async thread(threadId: string): Promise<CodexThread & { readonly file: string | null }> {
    const { thread } = await this.#ask(z.object({ thread: Thread }), 'thread/read', { threadId })
    return { ...threadOf(thread), file: thread.path ?? null }
  }

  async list({ q, limit, cursor }: ThreadsRequest): Promise<{ threads: CodexThread[]; nextCursor: string | null }> {
    const params = { searchTerm: q, limit, cursor, sortKey: 'updated_at', sourceKinds: SOURCES, modelProviders: [] }
    const { data, nextCursor = null } = await this.#ask(pageOf(Thread), 'thread/list', params)
    return { threads: data.map(threadOf), nextCursor }
  }

  /** Oldest first: the turns that began at `from` or later. */
  async turns(threadId: string, from: number): Promise<CodexTurn[]> {
    const turns: CodexTurn[] = []
    let cursor: string | null | undefined
    do {
      const params = { threadId, cursor, limit: TURNS_A_PAGE, itemsView: 'summary' }
      const page = await this.#ask(pageOf(TurnSummary), 'thread/turns/list', params)
      turns.push(...page.data.map(turnOf))
      cursor = page.nextCursor
    } while (cursor && (turns.at(-1)?.startedAt ?? 0) >= from)
    return turns.filter(({ startedAt }) => startedAt >= from).reverse()
  }

  async close(): Promise<void> {
    const starting = this.#server
    this.#server = undefined
    clearTimeout(this.#timer)
    await (await starting?.catch(() => undefined))?.stop()
  }

  async #ask<Schema extends z.ZodType>(schema: Schema, method: string, params: object): Promise<z.output<Schema>> {
    clearTimeout(this.#timer)
    this.#users++
    try {
      return await (await this.#connect()).request(schema, method, params)
    } finally {
      if (--this.#users === 0) this.#timer = setTimeout(() => void this.close(), IDLE_MS).unref()
    }
  }

  #connect(): Promise<AppServer> {
    if (this.#server) return this.#server
    const starting = AppServer.start(this.#codex, { launch: this.#codex.launch() })
    const forget = (): void => {
      if (this.#server === starting) this.#server = undefined
    }
    starting.then((server) => server.ended()).then(forget, forget)
    this.#server = starting
    return starting
  }
}

function threadOf(thread: z.infer<typeof Thread>): CodexThread {
  return {
    threadId: thread.id,
    title: titleOf(thread.name || thread.preview) || thread.id,
    cwd: thread.cwd,
    model: thread.model,
    reasoning: thread.reasoningEffort,
    createdAt: thread.createdAt * 1000,
    updatedAt: thread.updatedAt * 1000,
  }
}

function turnOf({ id, status, startedAt, completedAt, items }: z.infer<typeof TurnSummary>): CodexTurn {
  // `startedAt` is in whole seconds, which is too coarse to place the turn among ours.
  const began = items[0]?.startedAtMs ?? timeInId(id) ?? (startedAt ?? 0) * 1000
  const messages = items.flatMap(({ type, text = '', content, startedAtMs }): CodexTurn['messages'] => {
    const at = startedAtMs ?? began
    if (type === 'userMessage') return [{ role: 'user', text: content.map((part) => part.text ?? '').join(''), at }]
    return type === 'agentMessage' ? [{ role: 'assistant', text, at }] : []
  })
  const endedAt = Math.max(began, (completedAt ?? 0) * 1000)
  return { id, completed: status === 'completed', startedAt: began, endedAt, messages }
}
