/** Prepares Codex for a message that the user is still typing. It spends no quota and records nothing. */
import type { WarmRequest } from '../../contract/requests.ts'
import type { Done } from '../../contract/responses.ts'
import { isUnfinished } from '../../contract/turn.ts'
import { findDirectory } from '../changes/place.ts'
import type { Workspace } from '../workspace.ts'
import { settle } from './settle.ts'

export async function warm(workspace: Workspace, request: WarmRequest): Promise<Done> {
  const { conversationId, approvalKey, worktree } = request
  workspace.codex.requireReady()
  const last = conversationId === undefined ? undefined : await workspace.store.conversation(conversationId)
  const { engine, settings, attended } = await settle(
    workspace,
    { ...request, canApprove: approvalKey !== undefined },
    last,
  )
  // A new worktree does not exist yet, and a conversation with a turn under way has its thread loaded.
  const isUseless = last ? isUnfinished(last.state) : worktree
  if (!isUseless) {
    const cwd = last ? await findDirectory(workspace, last.id) : workspace.path
    await engine.warm({ cwd, threadId: last?.threadId ?? null, settings, attended })
  }
  return { ok: true }
}
