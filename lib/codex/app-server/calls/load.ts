/** The settings with which `thread/start`, `thread/resume` and `thread/fork` load a thread. */
import type { Json } from './call.ts'

export interface LoadParams {
  cwd: string
  model: string | null
  modelProvider: string
  /** One of these two. Whichever lets Codex write makes it save the project as trusted in the user's config.toml. */
  sandbox?: 'read-only'
  permissions?: string
  /** Dotted keys of `config.toml`, for this thread only. */
  config: Record<string, Json>
}
