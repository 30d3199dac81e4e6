/** The settings with which `thread/start`, `thread/resume` and `thread/fork` load a thread. */
import type { Json } from './call.ts'

export interface LoadParams {
  cwd: string
  model: string | null
  modelProvider: string
  /** Anything wider makes Codex save the project as trusted in the user's config.toml. */
  sandbox: 'read-only'
  /** Dotted keys of `config.toml`, for this thread only. */
  config: Record<string, Json>
}
