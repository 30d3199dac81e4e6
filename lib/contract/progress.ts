/** How progress builds up a turn's items. The host and the panel share it, so it imports no library. */
import type { Item, Progress } from './items.ts'
import { LIMITS } from './limits.ts'

/** Returns a new list in which untouched items keep their identity. */
export function applyProgress(items: readonly Item[], progress: Progress): Item[] {
  const id = progress.type === 'item' ? progress.item.id : progress.itemId
  const at = items.findLastIndex((item) => item.id === id)
  const next = advance(items[at], progress)
  if (next === undefined) return [...items]
  return at === -1 ? [...items, next] : items.with(at, next)
}

function advance(item: Item | undefined, progress: Progress): Item | undefined {
  switch (progress.type) {
    case 'item': {
      const next = progress.item
      // Codex can end a command without repeating the output that it streamed.
      const streamed = next.type === 'command' && next.output === '' && item?.type === 'command'
      return streamed ? { ...next, output: item.output, omittedChars: item.omittedChars } : next
    }
    case 'delta':
    case 'reasoningDelta': {
      const type = progress.type === 'delta' ? 'message' : 'reasoning'
      return { type, id: progress.itemId, text: (item?.type === type ? item.text : '') + progress.text }
    }
    case 'outputDelta':
      return item?.type === 'command'
        ? { ...item, ...clipOutput(item.output + progress.text, item.omittedChars) }
        : item
  }
}

/** Keeps the end of a command's output, where its errors and its summary are. */
export function clipOutput(output: string, omittedChars = 0): { output: string; omittedChars: number } {
  if (output.length <= LIMITS.commandOutputChars) return { output, omittedChars }
  const tail = output.slice(-LIMITS.commandOutputChars).replace(/^[\udc00-\udfff]/, '')
  // A slice would keep the whole output alive; a clone does not.
  return { output: structuredClone(tail), omittedChars: omittedChars + output.length - tail.length }
}

/** A turn's reply is its last message. Earlier ones are commentary between steps. */
export function replyOf(items: readonly Item[]): string {
  const message = items.findLast((item) => item.type === 'message' && item.text !== '')
  return message?.type === 'message' ? message.text : ''
}
