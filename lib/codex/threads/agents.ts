/** The sub-agents of one turn. Each works in a thread of its own, and is shown as a step that holds its steps. */
import { z } from 'zod'
import type { Item } from '../../contract/items.ts'
import type { Usage } from '../../contract/turn.ts'
import { tryJson } from '../../system/json.ts'
import { logged } from '../../system/log.ts'
import type { ItemOf } from '../steps.ts'
import type { AgentCall } from './items.ts'
import { countTokens, findRollout, readFactsSince, sumUsage } from './rollout.ts'
import { readLinesBackward } from './rollout-lines.ts'

type Agent = ItemOf<'agent'>

const MessageToAgent = z.object({
  payload: z.object({
    content: z.array(z.object({ text: z.string().optional(), encrypted_content: z.string().optional() })),
  }),
})
const NEW_TASK = /^Message Type: NEW_TASK\n.*?\nPayload:\n(.*)/s
/** How a text begins that OpenAI's service has encrypted. */
const ENCRYPTED = /^gAAAA[\w=-]+$/

export class SubAgents {
  readonly #home: string
  readonly #show: (item: Item) => void
  /** By the id of their thread. */
  readonly #agents = new Map<string, Agent>()
  /** Codex also names agents that do no work in this turn. */
  readonly #names = new Map<string, string>()
  readonly #tasksRead = new Set<string>()

  constructor(home: string, show: (item: Item) => void) {
    this.#home = home
    this.#show = show
  }

  get all(): Agent[] {
    return [...this.#agents.values()]
  }

  /** Whether Codex has started a sub-agent in this turn, or spoken to one. */
  get wereUsed(): boolean {
    return this.#agents.size + this.#names.size > 0
  }

  get(threadId: string): Agent | undefined {
    return this.#agents.get(threadId)
  }

  /** `callerId` is the thread that made the call. */
  noteCall({ threadIds, isSpawn, name, task, model }: AgentCall, callerId: string): void {
    const agentId = this.get(callerId)?.id
    for (const threadId of threadIds) {
      if (name) this.#names.set(threadId, name)
      if (!isSpawn && !this.#agents.has(threadId)) continue
      const origin = isSpawn && { ...(task && { task }), ...(model && { model }), ...(agentId && { agentId }) }
      this.update(threadId, { ...(name && { name }), ...origin })
    }
  }

  /** An agent that is not known yet is added as running. */
  update(threadId: string, changes: Partial<Agent>): void {
    const before = this.#agents.get(threadId)
    const name = this.#names.get(threadId) ?? `agent ${this.#agents.size + 1}`
    const agent: Agent = { type: 'agent', id: `agent-${threadId}`, name, status: 'running', ...before, ...changes }
    if (JSON.stringify(agent) === JSON.stringify(before)) return
    this.#agents.set(threadId, agent)
    this.#show(agent)
  }

  /** A sub-agent's message is its answer, and never the turn's reply. */
  addStep(threadId: string, item: Item): void {
    if (item.type === 'message') this.update(threadId, { answer: item.text })
    else this.#show({ ...item, agentId: `agent-${threadId}` } as Item)
  }

  /** No event tells what an agent was asked to do. Its rollout does, once it has begun to work. Never rejects. */
  async readTask(threadId: string): Promise<void> {
    if (this.#tasksRead.has(threadId)) return
    this.#tasksRead.add(threadId)
    await this.#readTask(threadId)
  }

  async #readTask(threadId: string): Promise<void> {
    const path = this.get(threadId)?.task ? undefined : await findRollout(this.#home, threadId)
    const task = path && (await findTask(path).catch(logged("A sub-agent's task could not be read")))
    if (task && !ENCRYPTED.test(task)) this.update(threadId, { task })
  }

  /** Completes each agent's step from its rollout. Returns what they used together, which their parent does not count. */
  async finish(since: number): Promise<Usage | null> {
    const read = async (threadId: string): Promise<Usage | null | undefined> => {
      await this.#readTask(threadId)
      const { usage, actualModel: model } = await readFactsSince(await findRollout(this.#home, threadId), since)
      this.update(threadId, { ...(usage && { tokens: countTokens(usage) }), ...(model && { model }) })
      return usage
    }
    return sumUsage(await Promise.all([...this.#agents.keys()].map(read)))
  }
}

async function findTask(path: string): Promise<string | undefined> {
  for await (const line of readLinesBackward(path, /"response_item","payload":\{"type":"agent_message"/)) {
    const parts = tryJson(MessageToAgent, line)?.payload.content ?? []
    const task = NEW_TASK.exec(parts.map((part) => part.text ?? part.encrypted_content).join(''))?.[1]
    if (task !== undefined) return task
  }
  return undefined
}
