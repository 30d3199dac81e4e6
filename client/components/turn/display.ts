/** How commands, their output and paths are put into a narrow column. */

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
