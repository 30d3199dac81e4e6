/** The steers that this tab has sent to running turns. One that the model never read goes back to the composer. */
import type { Turn } from '../../lib/contract/turn.ts'
import { readStored, writeStored } from './storage.ts'

const name = (conversationId: string): string => `steers:${conversationId}`

/** They are kept through a reload. */
function read(conversationId: string): unknown[] {
  const texts = readStored('sessionStorage', name(conversationId))
  return Array.isArray(texts) ? texts : []
}

export function rememberSteer(conversationId: string, text: string): void {
  writeStored('sessionStorage', name(conversationId), [...read(conversationId), text])
}

/** Given a turn that has ended, forgets its steers and returns those that were not read. */
export function takeUnreadSteers({ items, meta: { conversationId } }: Turn): string[] {
  const sent = read(conversationId)
  const own = items.filter((item) => item.type === 'steer').filter(({ text }) => sent.includes(text))
  if (own.length === 0) return []
  const rest = sent.filter((text) => !own.some((steer) => steer.text === text))
  writeStored('sessionStorage', name(conversationId), rest.length > 0 ? rest : undefined)
  return own.filter(({ unread }) => unread).map(({ text }) => text)
}
