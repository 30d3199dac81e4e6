/**
 * Follows the rollouts of a turn on `exec`, for what `exec` does not print: images, a proposed plan, compaction, the
 * options of a question, and all that sub-agents do.
 */
import { z } from 'zod'
import type { Item } from '../../contract/items.ts'
import { tryJson } from '../../system/json.ts'
import { logged } from '../../system/log.ts'
import { innerSentence } from '../failure.ts'
import { AnyItem, type ItemOf } from '../steps.ts'
import { SubAgents } from '../threads/agents.ts'
import { type AgentCall, type Translated, translateItem } from '../threads/items.ts'
import { findRollout } from '../threads/rollout.ts'
import { parseLineTime, RolloutTail } from '../threads/rollout-lines.ts'
import { respellItem } from './rollout-items.ts'

const WANTED = /"type":"(item_completed|task_started|task_complete|turn_aborted|function_call|custom_tool_call)"/
const GOAL_SIGN = /"turn_trigger":"goal"|create_goal/
/** The kinds that `exec` leaves out, and messages, whose questions it leaves out. */
const NOT_PRINTED = new Set([
  'agentMessage',
  'plan',
  'imageView',
  'imageGeneration',
  'contextCompaction',
  'subAgentActivity',
  'sleep',
  'hookPrompt',
])

const Line = z.object({
  payload: z.discriminatedUnion('type', [
    z.object({ type: z.literal('item_completed'), thread_id: z.string(), item: AnyItem }),
    z.object({ type: z.enum(['task_started', 'turn_aborted']) }),
    z.object({ type: z.literal('task_complete'), error: z.object({ message: z.string() }).nullish() }),
  ]),
})

export interface FollowedTurn {
  readonly home: string
  readonly cwd: string
  readonly startedAt: number
  /** The rollout of the thread that is resumed, with its size before the turn. */
  readonly resumed: { readonly path: string; readonly size: number } | undefined
}

export class RolloutFollower {
  readonly agents: SubAgents
  /** Whether the thread may have a goal. Only app-server can tell for sure. */
  sawGoal = false
  /** The sub-agents whose rollouts hold steps. An older Codex writes none. */
  readonly agentsWithSteps = new Set<string>()
  readonly #turn: FollowedTurn
  readonly #found: Item[] = []
  /** By thread, with the turn's own first. `undefined` until Codex has made the file. */
  readonly #tails = new Map<string, RolloutTail | undefined>()
  /** A message comes from `exec` and its questions from the rollout, in either order. Both are kept by their text. */
  readonly #printed = new Map<string, ItemOf<'message'>>()
  readonly #questions = new Map<string, ItemOf<'message'>['questions']>()
  #threadId: string | undefined

  constructor(turn: FollowedTurn) {
    this.#turn = turn
    this.agents = new SubAgents(turn.home, (item) => this.#found.push(item))
  }

  follow(threadId: string): void {
    const { resumed } = this.#turn
    this.#threadId = threadId
    this.#tails.set(threadId, resumed && new RolloutTail(resumed.path, resumed.size, WANTED))
  }

  noteAgentCall(call: AgentCall, callerId = this.#threadId ?? ''): void {
    this.agents.noteCall(call, callerId)
    for (const threadId of call.threadIds) if (!this.#tails.has(threadId)) this.#tails.set(threadId, undefined)
  }

  /** Gives a message that `exec` printed its questions, now or when the rollout has them. */
  withQuestions(message: ItemOf<'message'>): Item {
    this.#printed.set(message.text, message)
    const questions = this.#questions.get(message.text)
    return questions ? { ...message, questions } : message
  }

  /** Reads on, and returns whether any rollout has grown. Never rejects. */
  async read(): Promise<boolean> {
    let hasGrown = false
    // A sub-agent that is found on the way is added to the map, and so is read in the same pass.
    for (const threadId of this.#tails.keys()) {
      hasGrown =
        (await this.#readThread(threadId).catch(logged("A thread's rollout could not be followed"))) || hasGrown
    }
    return hasGrown
  }

  /** The steps that were found since the last call. */
  takeSteps(): Item[] {
    return this.#found.splice(0)
  }

  async #readThread(threadId: string): Promise<boolean> {
    const tail = this.#tails.get(threadId) ?? (await this.#open(threadId))
    if (tail === undefined) return false
    const { offset } = tail
    for await (const text of tail.read()) {
      if (parseLineTime(text) < this.#turn.startedAt) continue
      const line = tryJson(Line, text)?.payload
      if (line?.type === 'item_completed') {
        // A sub-agent's rollout can begin with a copy of its parent's.
        if (line.thread_id === threadId) await this.#takeItem(threadId, line.item)
      } else if (threadId === this.#threadId) this.sawGoal ||= GOAL_SIGN.test(text)
      else if (line?.type === 'task_complete') {
        const error = line.error && innerSentence(line.error.message)
        this.agents.update(threadId, error ? { status: 'failed', error } : { status: 'completed' })
      } else if (line) this.agents.update(threadId, { status: line.type === 'task_started' ? 'running' : 'stopped' })
    }
    return tail.offset > offset
  }

  async #open(threadId: string): Promise<RolloutTail | undefined> {
    const path = await findRollout(this.#turn.home, threadId)
    if (path) this.#tails.set(threadId, new RolloutTail(path, 0, WANTED))
    return this.#tails.get(threadId)
  }

  async #takeItem(threadId: string, stored: AnyItem): Promise<void> {
    const raw = respellItem(stored)
    const isOwn = threadId === this.#threadId
    const item: Translated | undefined =
      isOwn && !NOT_PRINTED.has(raw.type) ? undefined : translateItem(raw, true, this.#turn.cwd)
    if (item === undefined || item.type === 'userMessage') return
    if (item.type === 'agents') this.noteAgentCall(item, threadId)
    else if (!isOwn) {
      this.agentsWithSteps.add(`agent-${threadId}`)
      await this.agents.readTask(threadId)
      this.agents.addStep(threadId, item)
    } else if (item.type !== 'message' || item.isPlan) this.#found.push(item)
    else if (item.questions) {
      this.#questions.set(item.text, item.questions)
      const printed = this.#printed.get(item.text)
      if (printed) this.#found.push(this.withQuestions(printed))
    }
  }
}
