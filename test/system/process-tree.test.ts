// Stopping a tree that grows while it is being stopped.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished } from 'vitest'
import { ProcessTree } from '../../lib/system/process-tree.ts'
import type { World } from '../../scripted/world.ts'
import { test } from '../support/fixtures.ts'
import { running } from '../support/processes.ts'

const treeOf = (pid: number) => new ProcessTree(() => pid, undefined)

/** Resolves once `script` has started a `sleep`. */
async function startShell(world: World, script: string) {
  const options = { cwd: world.workspace, env: world.env, extendEnv: false, stdio: 'ignore', reject: false } as const
  const { pid } = execa('sh', ['-c', script], options)
  onTestFinished(() => {
    for (const left of running(world, '')) process.kill(left.pid, 'SIGKILL')
  })
  await expect.poll(() => running(world, '').some(({ line }) => line.startsWith('sleep')), { interval: 1 }).toBe(true)
  return pid as number
}

test('a process that is started during the stop does not escape it', async ({ world }) => {
  await treeOf(await startShell(world, 'for i in $(seq 1000); do setsid sleep 4245 & done; wait')).stop()
  expect(running(world, '')).toEqual([])
})

test('frozen descendants are stopped after their parent has gone', async ({ world }) => {
  const pid = await startShell(world, 'setsid sleep 4247 & wait')
  const tree = treeOf(pid)
  await tree.freezeDescendants()
  process.kill(pid, 'SIGKILL')
  await expect.poll(() => running(world, '')).toMatchObject([{ line: 'sleep 4247 ' }])
  await tree.stop()
  expect(running(world, '')).toEqual([])
})

test('a command can still clean up after itself', async ({ world }) => {
  await treeOf(await startShell(world, "trap 'echo > cleaned; exit' TERM; sleep 4246 & wait")).stop()
  expect(existsSync(join(world.workspace, 'cleaned'))).toBe(true)
})
