/** The path of one turn: accept, wait, snapshot, run, snapshot, save. Every caller's message goes through `startTurn`. */
import { neverRan, type TurnEnd, type TurnSpec } from '../../codex/index.ts'
import type { Conversation } from '../../contract/responses.ts'
import { logged } from '../../system/log.ts'
import { TurnChanges } from '../changes/turn-changes.ts'
import { moveThread } from '../conversations/address.ts'
import { buildShare } from '../partner/share.ts'
import { runReview } from '../review/run.ts'
import { releaseAfterIndexing, type Workspace } from '../workspace.ts'
import { type AcceptedTurn, accept, type Submission } from './accept.ts'
import type { ActiveTurn } from './active-turn.ts'
import type { Caller } from './caller.ts'
import { composeMessage } from './material.ts'
import { buildTranscript, isStuckOnFailedModel } from './new-thread.ts'
import { recover } from './recovery.ts'
import { TimeLimit } from './time-limit.ts'

/** Resolves once the prompt is on disk. Whatever can be refused is refused before that, and spends no quota. */
export function startTurn(workspace: Workspace, submission: Submission, caller: Caller = {}): Promise<ActiveTurn> {
  const start = async (): Promise<ActiveTurn> => {
    const accepted = await accept(workspace, submission, caller)
    void workspace.track(runTurn(workspace, accepted))
    return accepted.turn
  }
  return workspace.track(start())
}

/** Never rejects: whatever goes wrong becomes the turn's state. */
async function runTurn(workspace: Workspace, accepted: AcceptedTurn): Promise<void> {
  const { turn, ticket, engine, warnings, submission, caller } = accepted
  const { recorder, signal } = turn
  const timeLimit = new TimeLimit(workspace.options, caller, turn)
  const changes = new TurnChanges(workspace, recorder)
  let freeSlot: (() => void) | undefined
  let end: TurnEnd | undefined
  try {
    // Wait for the conversation's earlier turns, from any process, and then for a slot.
    await ticket.wait(signal)
    freeSlot = await workspace.slots.take(signal)
    const conversation = await readConversation(workspace, accepted)
    const threadId = await chooseThread(workspace, accepted, conversation)

    // Snapshot, when the turn can write.
    const place = await changes.prepare()
    recorder.addMaterial(await buildShare(workspace, submission.session, turn.record, threadId))
    const spec = buildSpec(workspace, accepted, place.cwd, threadId, conversation?.title ?? '')

    // Run. The recorder writes each step to the journal, and sends it to subscribers.
    const events = spec.review ? runReview(workspace, engine, spec, signal) : engine.run(spec, signal)
    for await (const event of events) {
      switch (event.type) {
        case 'started':
          recorder.start([...warnings, ...place.warnings])
          timeLimit.start()
          break
        case 'working':
          timeLimit.noteActivity()
          break
        case 'thread':
          recorder.update({ threadId: event.threadId })
          break
        case 'engine':
          recorder.update({ engine: event.name })
          break
        case 'moved':
          if (conversation) await moveThread(workspace, conversation, event.threadId).catch((error) => turn.fail(error))
          break
        case 'progress':
          recorder.progress(event.progress)
          break
        case 'warning':
          if (event.isRetry) recorder.noteRetry(event.text)
          else recorder.note('warning', event.text)
          break
        case 'output':
          recorder.log(event.stream, event.line)
          break
        case 'ask':
          void turn.approvals
            .ask(event.ask, event.withdrawn)
            .then((verdict) => changes.beforeAnswer(event.ask, verdict))
            .then(event.answer)
          break
        case 'steerable':
          turn.allowSteering(event.steer)
          break
        case 'ended':
          end = event.end
      }
    }
    const newThreadId = turn.record.meta.threadId
    if (conversation?.threadId && !threadId && newThreadId && end?.facts.threadId !== null) {
      await moveThread(workspace, conversation, newThreadId).catch(
        logged('A conversation could not be moved to its new thread'),
      )
    }
  } catch (cause) {
    end = neverRan(cause)
  }
  timeLimit.clear()
  freeSlot?.()

  // Snapshot again, however the turn ended. The difference is its changes.
  end ??= neverRan('the engine gave no end')
  const changed = await changes.finish({ completed: end.error === undefined })

  // Save, once. Only then may the conversation's next turn begin.
  const wasStopped = signal.aborted
  await turn.finish(end, changed)
  await releaseAfterIndexing(workspace, ticket)

  const { approvalKey, browserId } = submission
  const { sandbox } = accepted.settings
  // A steer that the model never got becomes a turn of its own, in the sandbox that it was meant for.
  for (const message of wasStopped ? [] : end.unreadSteers) {
    const next = { conversationId: turn.conversationId, message, sandbox, approvalKey, browserId }
    await startTurn(workspace, next, { ...caller, isWaiting: undefined, callId: undefined }).catch(
      logged('A steer could not be sent again'),
    )
  }
}

/** The conversation as its earlier turns left it. `undefined` when this turn opens it. */
async function readConversation(workspace: Workspace, accepted: AcceptedTurn): Promise<Conversation | undefined> {
  await workspace.hosts.stopOrphans()
  // A dead host's turn may be the only record of which thread the conversation is on. And until that turn is
  // closed, whatever is written here counts as its changes.
  const { opensConversation, settings, attended } = accepted
  if (!opensConversation || attended || settings.sandbox !== 'read-only') await recover(workspace)
  return opensConversation ? undefined : workspace.store.conversation(accepted.turn.conversationId)
}

/** The thread to continue, or `null` for a new one. A new one in the place of an old one is given the transcript. */
async function chooseThread(
  workspace: Workspace,
  { turn, settings }: AcceptedTurn,
  conversation: Conversation | undefined,
): Promise<string | null> {
  if (conversation === undefined) return null
  const isNew = turn.record.meta.newThread || (await isStuckOnFailedModel(workspace, conversation, settings.model))
  if (!isNew) return conversation.threadId
  turn.recorder.update({ newThread: true, threadId: null })
  turn.recorder.addMaterial(await buildTranscript(workspace, turn.record))
  return null
}

function buildSpec(
  { store }: Workspace,
  accepted: AcceptedTurn,
  cwd: string,
  threadId: string | null,
  title: string,
): TurnSpec {
  const { turn, settings, attended } = accepted
  const { meta } = turn.record
  return {
    cwd,
    threadId,
    title,
    prompt: composeMessage(turn.record),
    settings,
    images: (meta.images ?? []).map((name) => store.imagePath(name)),
    outputSchema: meta.outputSchema && { schema: meta.outputSchema, file: store.filePath('schema', turn.id) },
    review: meta.review,
    compact: meta.compact,
    attended,
    engineFallback: accepted.submission.engineFallback,
  }
}
