/** How a turn's steps, commands and paths are put into a narrow column. */
import type { Item } from '../../../lib/contract/items.ts'

const POSIX_WRAPPER = /^(?:\S*\/)?(?:ba|z|da)?sh -l?c (['"]?)(.*)\1$/s
const POWERSHELL_WRAPPER =
  /^(?:"[^"]*|'[^']*|\S*)(?:powershell|pwsh)(?:\.exe)?['"]?(?: -\w+)* -Command (['"]?)(.*)\1$/is
// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds a terminal's escape sequences.
const TERMINAL_ESCAPE = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b]*(?:\u0007|\u001b\\))/g

/** The command less the shell that Codex runs it in. For a summary only: its quoting is not undone. */
export function withoutShell(command: string): string {
  return (POSIX_WRAPPER.exec(command) ?? POWERSHELL_WRAPPER.exec(command))?.[2] ?? command
}

export const withoutEscapes = (output: string): string => output.replace(TERMINAL_ESCAPE, '')

/** Spells out what would hide or reorder text on screen, so that what is approved is what is read. */
export function withHiddenShown(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)
}

export const lastSegment = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

/** Codex starts a step before it asks about it. Until it is allowed, the approval alone stands for it. */
export function stepsOf(items: readonly Item[]): Item[] {
  const approvals = items.filter((item) => item.type === 'approval')
  const isWithheld = (item: Item): boolean =>
    (item.type === 'command' || item.type === 'fileChange') &&
    approvals.some(({ ask, decision }) => {
      if (decision === 'allowed' || item.status !== (decision === 'pending' ? 'running' : 'declined')) return false
      return item.type === 'command' ? ask.kind === 'command' && ask.command === item.command : ask.kind === item.type
    })
  return items.filter((item) => item.type !== 'diff' && !isWithheld(item))
}

/** What matters of a turn that is over: what it asked, its reply, and what it changed. */
export function outcomeSteps(items: readonly Item[]): Item[] {
  const reply = items.findLast((item) => item.type === 'message' && item.text !== '')
  const diffs = items.filter(({ type }) => type === 'diff')
  const matters = (item: Item): boolean =>
    item === reply || item.type === 'approval' || (item.type === 'fileChange' && diffs.length === 0)
  return [...stepsOf(items).filter(matters), ...diffs]
}
