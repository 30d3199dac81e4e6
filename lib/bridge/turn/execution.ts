/** Hands a turn whose time has come to its engine, on the thread that its conversation is on by then. */

import type { TurnEnd, TurnPort, TurnSpec } from '../../codex/engine.ts'
import type { Catalog } from '../../codex/inspect/catalog.ts'
import { PROVIDER_ID } from '../../codex/launch/launch.ts'
import { forkThread } from '../../codex/threads/forks.ts'
import { findRollout, type TurnFacts } from '../../codex/threads/rollout.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Conversation } from '../../contract/responses.ts'
import type { Settings } from '../../contract/settings.ts'
import type { Turn, TurnMeta } from '../../contract/turn.ts'
import { moveThread, threadOf } from '../conversations/address.ts'
import type { Workspace } from '../workspace.ts'
import { recover } from './recovery.ts'

export interface Job {
  readonly turn: Turn
  readonly settings: Settings
  readonly attended: boolean
  /** The turn opens its conversation. */
  readonly first: boolean
}

export interface Executed extends Omit<TurnEnd, 'facts'> {
  readonly facts: Partial<TurnMeta>
}

export const neverRan = (cause: unknown): TurnEnd => ({
  exitCode: null,
  signal: null,
  error: BridgeError.from(cause),
  facts: {},
  unheard: [],
})

export async function execute(workspace: Workspace, job: Job, port: TurnPort): Promise<Executed> {
  const { hosts, engines, catalog, codex, options } = workspace.bridge
  await hosts.stopOrphans()
  const conversation = job.first ? undefined : await currentConversation(workspace, job)
  const threadId = conversation?.threadId ?? null
  let born: string | undefined
  const thread = (id: string): void => {
    if (threadId === null) born = id
    port.thread(id)
  }
  const completed = (facts: TurnFacts): void => void withEffort(catalog, facts).then(port.completed)
  const attempt = (id: string | null): Promise<TurnEnd> =>
    engines.run(specOf(workspace, job, id), { ...port, thread, completed }).catch(neverRan)

  let end = await attempt(threadId)
  // Between two providers of the user's own, it is for them to say whether the history may cross.
  const ours = options.provider !== undefined || end.error?.message.includes(PROVIDER_ID)
  if (end.error?.code === 'provider_changed' && ours && conversation) {
    port.warn('The thread began on another model provider, so the conversation moved to a fork of it on this one.')
    end = await attempt(await changeProvider(workspace, conversation))
  }

  const facts: Partial<TurnMeta> = await withEffort(catalog, end.facts)
  const { sandbox } = job.settings
  if (facts.actualSandbox && facts.actualSandbox !== sandbox) {
    port.warn(
      `Codex applied the sandbox ${facts.actualSandbox} in the place of ${sandbox}. Check its policy and its sandbox set-up.`,
    )
  }
  // A first turn can fail before Codex has saved its thread, which then could never be resumed.
  if (born && end.error && !(await findRollout(codex.home, born))) facts.threadId = null
  return { ...end, facts }
}

/** With no effort asked for, the rollout names none, and the model's default applied. */
async function withEffort(catalog: Catalog, facts: TurnFacts): Promise<TurnFacts> {
  if (!facts.actualModel || facts.actualEffort) return { ...facts }
  return { ...facts, actualEffort: (await catalog.find(facts.actualModel))?.defaultReasoning ?? null }
}

/** A dead host's turn may be the only record of which thread the conversation is on. */
async function currentConversation(workspace: Workspace, { turn }: Job): Promise<Conversation> {
  await recover(workspace)
  return workspace.conversation(turn.meta.conversationId)
}

/** Codex resumes a thread only on the provider that it began on, but forks it onto any. */
async function changeProvider(workspace: Workspace, conversation: Conversation): Promise<string> {
  const threadId = threadOf(conversation)
  const fork = await forkThread(workspace.bridge.codex, { ...conversation, workspace: workspace.path, threadId })
  await moveThread(workspace, conversation, fork)
  return fork
}

function specOf({ path, store }: Workspace, { turn, settings, attended }: Job, threadId: string | null): TurnSpec {
  const { images = [], outputSchema, review } = turn.meta
  return {
    workspace: path,
    threadId,
    prompt: turn.prompt,
    settings,
    images: images.map((name) => store.layout.image(name)),
    outputSchema: outputSchema && { schema: outputSchema, file: store.layout.file('schema', turn.id) },
    review,
    attended,
  }
}
