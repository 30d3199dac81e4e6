/** A turn's steps as plain text, for terminals, job output and exports. */
import type { Item } from '../../contract/items.ts'
import type { ActiveTurn } from '../turn/active-turn.ts'

const PLAN_MARKS = { pending: '[ ]', running: '[>]', completed: '[x]' } as const

export function describeStep(item: Item): string | undefined {
  switch (item.type) {
    case 'message':
      return item.text
    case 'reasoning':
    case 'warning':
    case 'steer':
      return `${item.type}: ${item.text}`
    case 'command': {
      const end =
        item.status === 'running' ? '' : ` (${item.exitCode === null ? item.status : `exit ${item.exitCode}`})`
      return `$ ${item.command}${end}`
    }
    case 'fileChange': {
      if (item.status === 'running') return undefined
      const end = item.status === 'completed' ? '' : ` (${item.status})`
      return item.changes.map(({ kind, path }) => `${kind} ${path}${end}`).join('\n')
    }
    case 'tool':
      return item.status === 'running' ? undefined : `${item.name} ${item.detail}`
    case 'plan':
      return item.steps.map(({ status, text }) => `${PLAN_MARKS[status]} ${text}`).join('\n')
    case 'approval':
      return `approval (${item.ask.kind}): ${item.decision}`
    case 'diff':
      return undefined
  }
}

/** Writes what the turn has done and goes on to do, until it ends. `messageId` comes with the text of a message. */
export function narrate(turn: ActiveTurn, write: (text: string, messageId?: string) => void): void {
  const streamed = new Set<string>()
  const tell = (item: Item): void => {
    const id = item.type === 'message' ? item.id : undefined
    // What was streamed is not repeated.
    const text = streamed.delete(item.id) && item.type !== 'command' ? '' : describeStep(item)
    if (text !== undefined) write(`${text}\n`, id)
  }
  for (const item of turn.record.items) tell(item)
  turn.recorder.onProgress((progress) => {
    if (progress.type === 'item') return tell(progress.item)
    streamed.add(progress.itemId)
    write(progress.text, progress.type === 'delta' ? progress.itemId : undefined)
  })
}
