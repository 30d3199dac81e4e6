/** One turn's questions to the person in the panel. Whatever is not a yes from that person is a no. */
import { hash } from 'node:crypto'
import type { Verdict } from '../../codex/index.ts'
import { BridgeError } from '../../contract/errors.ts'
import type { Answers, Ask, Item } from '../../contract/items.ts'
import type { ApproveRequest } from '../../contract/requests.ts'

type Approval = Extract<Item, { type: 'approval' }>
type Decide = (decision: Approval['decision'], answers?: Answers) => void

export class Approvals {
  readonly #key: string | undefined
  readonly #timeoutMs: number
  readonly #record: (approval: Approval) => void
  readonly #pending = new Map<string, Decide>()
  #count = 0

  /** With no `key`, no one is there to ask. */
  constructor(key: string | undefined, timeoutMs: number, record: (approval: Approval) => void) {
    this.#key = key
    this.#timeoutMs = timeoutMs
    this.#record = record
  }

  /** Whether Codex is waiting for an answer. */
  get isWaiting(): boolean {
    return this.#pending.size > 0
  }

  ask(ask: Ask, withdrawn: AbortSignal): Promise<Verdict> {
    const approval = { type: 'approval', id: `approval-${++this.#count}`, ask } as const
    if (this.#key === undefined || ask.kind === 'unknown') {
      this.#record({ ...approval, decision: this.#key === undefined ? 'unattended' : 'denied' })
      return Promise.resolve({ allow: false })
    }
    return new Promise((resolve) => {
      const decide: Decide = (decision, answers) => {
        if (!this.#pending.delete(approval.id)) return
        clearTimeout(timer)
        this.#record({ ...approval, decision, ...(answers && { answers: withoutSecrets(ask, answers) }) })
        resolve({ allow: decision === 'allowed', answers })
      }
      const timer = setTimeout(() => decide('expired'), this.#timeoutMs)
      withdrawn.addEventListener('abort', () => decide('expired'))
      this.#pending.set(approval.id, decide)
      this.#record({ ...approval, decision: 'pending' })
    })
  }

  answer({ itemId, approvalKey, allow, answers }: ApproveRequest): void {
    // Compared as hashes, so that the time taken tells nothing about the key.
    if (this.#key === undefined || hash('sha256', approvalKey) !== hash('sha256', this.#key)) {
      throw new BridgeError(
        'not_approver',
        'Only the browser that sent this turn can answer its requests. Answer there.',
      )
    }
    const decide = this.#pending.get(itemId)
    if (decide === undefined) throw notWaiting()
    decide(allow ? 'allowed' : 'denied', allow ? answers : undefined)
  }
}

export function notWaiting(): BridgeError {
  return new BridgeError('not_found', 'Codex is not waiting for this answer: it was given already, or came too late.')
}

function withoutSecrets(ask: Ask, answers: Answers): Answers {
  const shown = ask.kind === 'question' ? ask.questions.filter(({ secret }) => !secret).map(({ id }) => id) : []
  return Object.fromEntries(Object.entries(answers).filter(([id]) => shown.includes(id)))
}
