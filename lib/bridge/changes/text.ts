/** Changes as plain text, for the command line and for DSH's agent. */
import type { ChangedFile, FileDiff, MergeResponse } from '../../contract/changes.ts'

export function formatFile(file: ChangedFile & Partial<Pick<FileDiff, 'undone' | 'applied'>>): string {
  const { kind, path, movedTo, added, removed, content, mode, undone, applied } = file
  const facts = [
    content ?? `+${added} -${removed}`,
    mode?.from && mode.to && mode.from !== mode.to && `${mode.from} to ${mode.to}`,
    undone && 'undone',
    applied && 'applied',
  ]
  return `${movedTo === undefined ? `${kind} ${path}` : `rename ${path} to ${movedTo}`} (${facts.filter(Boolean).join(', ')})`
}

export function formatDiff({ kind, path, movedTo = path, diff, truncated }: FileDiff): string[] {
  const note = truncated ? [`[The diff of ${path} is cut short.]`] : []
  if (diff === undefined) return note
  const from = kind === 'add' ? '/dev/null' : `a/${path}`
  const to = kind === 'delete' ? '/dev/null' : `b/${movedTo}`
  return [`--- ${from}`, `+++ ${to}`, diff.replace(/\n$/, ''), ...note]
}

/** `verb` says what was done, such as `undone`. */
export function formatMerge(verb: string, { done, refusals = [] }: MergeResponse): string[] {
  if (done.length + refusals.length === 0) return [`There was nothing to be ${verb}.`]
  return [
    ...done.map((path) => `${verb} ${path}`),
    ...refusals.map(({ path, message }) => `conflict ${path}: ${message} It was left untouched.`),
  ]
}
