/**
 * Divides a conversation's text into the passages that the full-text tables hold. With a row for each turn a common
 * word takes long to search for, and with one for each conversation a long one takes long to add to.
 */
import { hash } from 'node:crypto'
import { isUnfinished } from '../../contract/turn.ts'
import { readText } from '../files/io.ts'
import type { Layout } from '../files/layout.ts'
import type { Passages } from './index-db.ts'
import type { TurnDigest } from './summary.ts'

const TURNS_PER_PASSAGE = 10

/** `turns` are oldest first. */
export function passagesOf(layout: Layout, title: string, turns: readonly TurnDigest[]): Passages {
  const read = (kind: 'prompt' | 'reply', { id }: TurnDigest): string => {
    try {
      return readText(layout.file(kind, id)) ?? ''
    } catch {
      return '' // The turn is shown as damaged.
    }
  }
  const passages = new Map([[`title ${title}`, (): string => title]])
  // An unfinished turn stands alone, so that starting it does not wait for the turns before it to be read.
  const groups = Map.groupBy(turns, ({ id, state }, at) =>
    isUnfinished(state) ? id : Math.floor(at / TURNS_PER_PASSAGE),
  )
  for (const group of groups.values()) {
    const stamp = hash('sha1', group.map(({ textHash }) => textHash).join(), 'base64url')
    passages.set(stamp, () => group.flatMap((turn) => [read('prompt', turn), read('reply', turn)]).join('\n'))
  }
  return passages
}
