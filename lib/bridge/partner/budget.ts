/** Writes a session's entries as text, within a budget. The task and the latest work are what is kept. */
import { keepEnds } from '../../system/text.ts'
import type { SessionEntry } from './sessions.ts'

/** Once a session is over the budget, one entry gets at most this part of it. */
const USER_SHARE = 0.2
const OTHER_SHARE = 0.08
/** Room for the lines that say what is left out. */
const NOTICE_CHARS = 200
const SEPARATOR = '\n\n'

export interface Fitted {
  readonly text: string
  readonly omittedChars: number
}

const format = ({ heading, text }: SessionEntry): string => `[${heading}]\n${text}`

export function fitToBudget(entries: readonly SessionEntry[], budget: number): Fitted {
  const size = (text: string): number => text.length + SEPARATOR.length
  if (entries.reduce((sum, entry) => sum + size(format(entry)), 0) <= budget) {
    return { text: entries.map(format).join(SEPARATOR), omittedChars: 0 }
  }

  const kept = new Map<SessionEntry, Fitted>()
  let room = budget - NOTICE_CHARS
  const keep = (entry: SessionEntry | undefined): boolean => {
    if (entry === undefined || kept.has(entry)) return true
    const part = keepEnds(format(entry), Math.floor(budget * (entry.kind === 'user' ? USER_SHARE : OTHER_SHARE)))
    if (size(part.text) > room) return false
    kept.set(entry, part)
    room -= size(part.text)
    return true
  }
  const isUser = ({ kind }: SessionEntry): boolean => kind === 'user'
  keep(entries.find(isUser))
  keep(entries.findLast(isUser))
  for (const entry of entries.toReversed()) if (!keep(entry)) break
  return joinKept(entries, kept)
}

function joinKept(entries: readonly SessionEntry[], kept: ReadonlyMap<SessionEntry, Fitted>): Fitted {
  const parts: string[] = []
  let omittedChars = 0
  let gapChars = 0
  for (const entry of entries) {
    const part = kept.get(entry)
    if (part === undefined) {
      gapChars += format(entry).length
      continue
    }
    if (gapChars > 0) parts.push(`[${gapChars} characters of the session are left out here.]`)
    parts.push(part.text)
    omittedChars += gapChars + part.omittedChars
    gapChars = 0
  }
  return { text: parts.join(SEPARATOR), omittedChars }
}
