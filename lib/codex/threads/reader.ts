/** Reads Codex's own threads through app-server, which takes care of forks, compression and huge files. */
import type { z } from 'zod'
import type { ThreadsRequest } from '../../contract/requests.ts'
import type { CodexThread } from '../../contract/responses.ts'
import { titleOf } from '../../system/text.ts'
import type { Thread, ThreadSource, TurnSummary } from '../app-server/calls/threads.ts'
import type { Method, Params, Result } from '../app-server/client.ts'
import { type AppServer, startAppServer } from '../app-server/start.ts'
import type { CodexProgram } from '../launch/program.ts'
import { readTurnFacts, timeInId } from './rollout.ts'

const IDLE_MS = 10_000
const TURNS_A_PAGE = 50
/** Threads that people talk in. The others are those of Codex's own subagents. */
const SOURCES: ThreadSource[] = ['cli', 'vscode', 'exec', 'appServer', 'unknown']

export interface CodexTurn {
  readonly id: string
  readonly completed: boolean
  readonly startedAt: number
  readonly endedAt: number
  readonly messages: readonly { readonly role: 'user' | 'assistant'; readonly text: string; readonly at: number }[]
}

/** It only reads, so its process holds no thread, and stays a little while for the next question. */
export class ThreadReader {
  readonly #program: CodexProgram
  #server: Promise<AppServer> | undefined
  #users = 0
  #timer: NodeJS.Timeout | undefined

  constructor(program: CodexProgram) {
    this.#program = program
  }

  async read(threadId: string): Promise<CodexThread & { readonly file: string | null }> {
    const { thread } = await this.#ask('thread/read', { threadId })
    return { ...translateThread(thread), file: thread.path ?? null }
  }

  /** The title, model and effort with which a thread goes on in the bridge. */
  async readForAdoption(threadId: string): Promise<Pick<CodexThread, 'title' | 'model' | 'reasoning'>> {
    const { title, model, reasoning, file } = await this.read(threadId)
    // An older Codex does not tell a thread's model.
    const last = model === null ? await readTurnFacts(file ?? undefined, 0) : {}
    return { title, model: model ?? last.actualModel ?? null, reasoning: reasoning ?? last.actualEffort ?? null }
  }

  async list({ q, limit, cursor }: ThreadsRequest): Promise<{ threads: CodexThread[]; nextCursor: string | null }> {
    const { data, nextCursor = null } = await this.#ask('thread/list', {
      searchTerm: q,
      limit,
      cursor,
      sortKey: 'updated_at',
      sourceKinds: SOURCES,
      modelProviders: [],
    })
    return { threads: data.map(translateThread), nextCursor }
  }

  /** Oldest first: the turns that began at `from` or later. */
  async turns(threadId: string, from: number): Promise<CodexTurn[]> {
    const turns: CodexTurn[] = []
    let cursor: string | null | undefined
    do {
      const params = { threadId, cursor, limit: TURNS_A_PAGE, itemsView: 'summary' } as const
      const page: Result<'thread/turns/list'> = await this.#ask('thread/turns/list', params)
      turns.push(...page.data.map(translateTurn))
      cursor = page.nextCursor
    } while (cursor && (turns.at(-1)?.startedAt ?? 0) >= from)
    return turns.filter(({ startedAt }) => startedAt >= from).reverse()
  }

  async close(): Promise<void> {
    const starting = this.#server
    this.#server = undefined
    clearTimeout(this.#timer)
    // A start that failed has been reported to whoever asked for it.
    await (await starting?.catch(() => undefined))?.process.stop()
  }

  async #ask<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    clearTimeout(this.#timer)
    this.#users++
    try {
      return await (await this.#connect()).client.request(method, params)
    } finally {
      if (--this.#users === 0) this.#timer = setTimeout(() => void this.close(), IDLE_MS).unref()
    }
  }

  #connect(): Promise<AppServer> {
    if (this.#server) return this.#server
    const starting = startAppServer(this.#program, { launch: this.#program.launch() })
    const forget = (): void => {
      if (this.#server === starting) this.#server = undefined
    }
    starting.then((server) => server.process.exited).then(forget, forget)
    this.#server = starting
    return starting
  }
}

function translateThread(thread: z.infer<typeof Thread>): CodexThread {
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

function translateTurn({ id, status, startedAt, completedAt, items }: z.infer<typeof TurnSummary>): CodexTurn {
  // `startedAt` is in whole seconds, which is too coarse to place the turn among ours.
  const began = items[0]?.startedAtMs ?? timeInId(id) ?? (startedAt ?? 0) * 1000
  const messages = items.flatMap(({ type, text = '', content = [], startedAtMs }): CodexTurn['messages'] => {
    const at = startedAtMs ?? began
    if (type === 'userMessage')
      return [
        {
          role: 'user',
          text: content.map((part) => (typeof part === 'string' ? part : (part.text ?? ''))).join(''),
          at,
        },
      ]
    return type === 'agentMessage' ? [{ role: 'assistant', text, at }] : []
  })
  const endedAt = Math.max(began, (completedAt ?? 0) * 1000)
  return { id, completed: status === 'completed', startedAt: began, endedAt, messages }
}
