/** The requests that load, read and fork threads. */
import { z } from 'zod'
import { Slug, ThreadId } from '../../../contract/settings.ts'
import { Ignored, type Json, sends } from './call.ts'

export const Thread = z.object({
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

const SummaryItem = z.object({
  type: z.string(),
  startedAtMs: z.number().nullish(),
  text: z.string().optional().catch(undefined),
  content: z.array(z.union([z.object({ type: z.string(), text: z.string().optional() }), z.string()])).optional(),
})

export const TurnSummary = z.object({
  id: z.string(),
  status: z.string(),
  startedAt: z.number().nullish(),
  completedAt: z.number().nullish(),
  items: z.array(SummaryItem),
})

const Loaded = z.object({ thread: Thread.pick({ id: true, path: true }) })
const nextCursor = z.string().nullish()

export type ThreadSource = 'cli' | 'vscode' | 'exec' | 'appServer' | 'unknown'

export interface LoadParams {
  cwd: string
  model: string | null
  modelProvider: string
  /** Anything wider makes Codex save the project as trusted in the user's config.toml. */
  sandbox: 'read-only'
}

export interface ExistingThread extends LoadParams {
  threadId: string
  excludeTurns: true
}

export interface Paging {
  limit: number
  cursor?: string | null
}

export interface ListParams extends Paging {
  searchTerm?: string
  sortKey?: 'updated_at'
  sourceKinds?: ThreadSource[]
  /** An empty list means every provider. */
  modelProviders?: string[]
  includedThreadIds?: string[]
}

export const THREAD_CALLS = {
  'thread/start': sends<LoadParams>().reads(Loaded),
  'thread/resume': sends<ExistingThread>().reads(Loaded),
  'thread/fork': sends<ExistingThread & { config: Record<string, Json> }>().reads(Loaded),
  'thread/name/set': sends<{ threadId: string; name: string }>().reads(Ignored),
  'thread/read': sends<{ threadId: string }>().reads(z.object({ thread: Thread })),
  'thread/list': sends<ListParams>().reads(z.object({ data: z.array(Thread), nextCursor })),
  'thread/turns/list': sends<Paging & { threadId: string; itemsView: 'summary' }>().reads(
    z.object({ data: z.array(TurnSummary), nextCursor }),
  ),
}
