/** Codex's own code review, as a new conversation that can be continued. */
import { tmpdir } from 'node:os'
import { execa } from 'execa'
import { BridgeError } from '../../contract/errors.ts'
import { parseRequest, type ReviewRequest } from '../../contract/requests.ts'
import { ReviewTarget } from '../../contract/turn.ts'
import type { Needs, Workspace } from '../workspace.ts'
import type { ActiveTurn } from './active-turn.ts'
import type { Caller } from './caller.ts'
import { startTurn } from './turn.ts'

export async function review(
  workspace: Workspace,
  request: Omit<ReviewRequest, 'wait'>,
  caller?: Caller,
): Promise<ActiveTurn> {
  const { base, commit, model, reasoning, isolate } = request
  const type = base ? 'base' : commit ? 'commit' : 'uncommitted'
  const target = parseRequest(ReviewTarget, { type, ref: base ?? commit })
  await requireTarget(workspace, target)
  const choices = { model, reasoning, isolate, sandbox: 'read-only' } as const
  return startTurn(workspace, { ...choices, message: describe(target), review: target }, caller)
}

function describe(target: ReviewTarget): string {
  if (target.type === 'uncommitted') return 'Review the uncommitted changes'
  return target.type === 'base' ? `Review the changes against ${target.ref}` : `Review commit ${target.ref}`
}

/** Codex would spend quota to find out that there is no such thing. */
async function requireTarget({ path, env }: Needs<'path' | 'env'>, target: ReviewTarget): Promise<void> {
  // Windows looks for a program in the current directory first, so that is not the workspace.
  const options = { env, extendEnv: false, reject: false, cwd: tmpdir() }
  const ask = async (args: string[], fault: string): Promise<void> => {
    const { failed, stderr, shortMessage } = await execa('git', ['-C', path, 'rev-parse', ...args], options)
    if (failed) throw new BridgeError('invalid', `${fault} (${stderr.split('\n')[0] || shortMessage}).`)
  }
  await ask(['--git-dir'], `A review needs a git repository, and git finds none at ${path}`)
  if (target.type === 'uncommitted') return
  await ask(['--verify', `${target.ref}^{commit}`], `There is no branch or commit "${target.ref}" to review`)
}
