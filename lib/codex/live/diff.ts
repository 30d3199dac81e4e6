/** Splits the changes that app-server reports into hunks, file by file. */
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { FileChange } from '../../contract/items.ts'
import { head } from '../../system/text.ts'
import { shortPath } from '../steps.ts'

/** The raw log keeps the rest. */
const MAX_DIFF_CHARS = 200_000

/** Reads a diff in git's format, whose paths start at the root of the workspace's repository. */
export function parseDiff(diff: string, workspace: string): FileChange[] {
  const root = findRepository(workspace) ?? workspace
  const toPath = (path: string): string => shortPath(workspace, resolve(root, path))
  return diff
    .split(/^(?=diff --git )/m)
    .filter((section) => section.startsWith('diff --git '))
    .map((section) => {
      const [header = '', ...hunks] = section.split(/^(?=@@ )/m)
      const [, a, b] = /^diff --git a\/(.+) b\/(.+)/.exec(header) ?? []
      const from = /^--- a\/(.+)/m.exec(header)?.[1] ?? a ?? ''
      const to = /^\+\+\+ b\/(.+)/m.exec(header)?.[1] ?? b ?? ''
      const kind = /^new file/m.test(header) ? 'add' : /^deleted file/m.test(header) ? 'delete' : 'update'
      return {
        path: toPath(kind === 'add' ? to : from),
        kind,
        diff: clip(hunks.join('')),
        ...(kind === 'update' && to !== from && { movedTo: toPath(to) }),
      }
    })
}

function findRepository(directory: string): string | undefined {
  if (existsSync(join(directory, '.git'))) return directory
  return dirname(directory) === directory ? undefined : findRepository(dirname(directory))
}

/** For an added or a deleted file, a patch gives the content and no hunks. */
export function patchToHunks(kind: FileChange['kind'], diff: string): string {
  if (kind === 'update' || diff === '') return diff
  const lines = diff.replace(/\n$/, '').split('\n')
  const range = `1,${lines.length}`
  const [header, sign] = kind === 'add' ? [`@@ -0,0 +${range} @@`, '+'] : [`@@ -${range} +0,0 @@`, '-']
  return `${header}\n${lines.map((line) => `${sign}${line}\n`).join('')}`
}

function clip(diff: string): string {
  if (diff.length <= MAX_DIFF_CHARS) return diff
  return `${head(diff, MAX_DIFF_CHARS)}\n\\ ${diff.length - MAX_DIFF_CHARS} more characters are in the turn's log\n`
}
