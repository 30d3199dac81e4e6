/** Checks a file that a reply links to, before the panel asks DSH to open it. */
import { lstat } from 'node:fs/promises'
import { isAbsolute, join, relative, resolve, sep } from 'node:path'
import { BridgeError } from '../contract/errors.ts'

/**
 * The absolute path of an ordinary file inside the workspace. No symbolic link is followed, not even to look:
 * Codex can make one that has the name of a document, and leads to a program or to a network share.
 */
export async function findPlainFile(workspace: string, path: string): Promise<{ path: string }> {
  const inside = relative(workspace, resolve(workspace, path))
  const names = inside.split(sep)
  if (names[0] === '..' || isAbsolute(inside)) throw new BridgeError('invalid', `${path} is outside the workspace.`)
  let reached = workspace
  for (const [index, name] of names.entries()) {
    reached = join(reached, name)
    const entry = await lstat(reached).catch((cause) => {
      throw new BridgeError('not_found', `There is no file ${inside}.`, { cause })
    })
    if (entry.isSymbolicLink()) throw new BridgeError('invalid', `${inside} leads through a symbolic link.`)
    if (index === names.length - 1 && !entry.isFile()) throw new BridgeError('invalid', `${path} is not a file.`)
  }
  return { path: reached }
}
