// Stop, time limits and crashes: a turn ends when it should, and leaves no process behind.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, onTestFinished } from 'vitest'
import { gate, refuse, run, say } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'
import { running } from '../support/processes.ts'
import { cli } from '../support/programs.ts'

const UNCONFINED = { sandbox: 'danger-full-access' }
/** Starts a program that has left Codex's process tree by the time the command ends. */
const detach = (seconds) => run(`(setsid sleep ${seconds} </dev/null >/dev/null 2>&1 &); sleep 0.2`)

/** Scripts a turn that detaches a program and then waits for the model. */
function detachAndWait(world, seconds) {
  const held = gate()
  world.model.script('serve', detach(seconds), held.wait)
  onTestFinished(() => running(world, `sleep ${seconds}`).map(({ pid }) => process.kill(pid)))
  return async () => {
    await held.reached
    expect(running(world, `sleep ${seconds}`)).toHaveLength(1)
  }
}

describe.for(['exec', 'live'])('on the %s engine', (engine) => {
  test('Stop ends a command that has detached itself', async ({ serve, world }) => {
    world.configureCodex({ tables: '[shell_environment_policy]\ninclude_only = ["PATH", "CODEX_HOME"]' })
    const api = await serve({ engine, ...UNCONFINED })
    const detached = detachAndWait(world, 4260)
    const { conversationId } = await api.send({ message: 'serve', wait: false })
    await detached()
    await api.post('cancel', { conversationId })
    expect(running(world, 'sleep 4260')).toEqual([])
  })

  test('a crash of Codex leaves no command', async ({ serve, world }) => {
    const api = await serve({ engine, ...UNCONFINED })
    const detached = detachAndWait(world, 4261)
    const sent = api.tryPost('send', { message: 'serve' })
    await detached()
    process.kill(running(world, engine === 'live' ? 'codex app-server' : 'codex exec')[0].pid, 'SIGKILL')
    expect((await sent).body.state).toBe('failed')
    expect(running(world, 'sleep 4261')).toEqual([])
  })

  test('a crash of the host leaves no command, once another host has looked', async ({ api, world }) => {
    const detached = detachAndWait(world, 4262)
    const host = cli(world, ['send', '--engine', engine, '--sandbox', UNCONFINED.sandbox, 'serve'])
    await detached()
    host.kill('SIGKILL')
    await host
    expect((await api.get('list')).conversations).toMatchObject([{ state: 'interrupted' }])
    expect(running(world, 'sleep 4262')).toEqual([])
  })

  test('a turn that ends well keeps what it detached and says so, and a later failure ends only its own', async ({
    serve,
    world,
  }) => {
    const api = await serve({ engine, ...UNCONFINED })
    world.model.script('serve', detach(4263), say('It is up'))
    const { conversationId, warnings } = await api.send({ message: 'serve' })
    const [server] = running(world, 'sleep 4263')
    onTestFinished(() => void process.kill(server.pid))
    expect(warnings).toEqual([expect.stringContaining(`sleep (process ${server.pid})`)])

    world.model.script('break', detach(4264), refuse('Broken.'))
    expect((await api.tryPost('send', { message: 'break', conversationId })).body.state).toBe('failed')
    expect(running(world, 'sleep 426')).toEqual([server])
  })

  test('Stop works after the workspace was renamed, and the old folder stays gone', async ({ serve, world }) => {
    const api = await serve({ engine })
    world.model.script('slow', run('sleep 4265'))
    const { conversationId, turnId } = await api.send({ message: 'slow', wait: false })
    await expect.poll(() => running(world, 'sleep 4265')).not.toEqual([])
    const renamed = join(world.dir, 'renamed')
    renameSync(world.workspace, renamed)

    expect((await api.post('cancel', { conversationId })).cancelledTurnIds).toEqual([turnId])
    expect([running(world, 'sleep 4265'), existsSync(world.workspace)]).toEqual([[], false])
    const { turns } = await api.get('read', { id: conversationId, workspace: renamed, timeline: 0 })
    expect(turns).toMatchObject([{ state: 'cancelled', prompt: 'slow' }])
  })

  test('with no limit set, only a turn that somebody is blocked on ends while it makes progress', async ({
    serve,
    world,
  }) => {
    const api = await serve({ engine }, {}, { timeoutMs: 5000 })
    const work = Array(4).fill(run('sleep 2'))
    world.model.script('background', ...work, say('Finished'))
    world.model.script('blocked', ...work, say('Finished'))
    world.model.script('stuck', gate().wait)
    const [background, stuck, blocked] = await Promise.all([
      api.send({ message: 'background', wait: false }),
      api.send({ message: 'stuck', wait: false }),
      api.tryPost('send', { message: 'blocked' }),
    ])

    expect(blocked.body).toMatchObject({ code: 'timeout', error: expect.stringContaining('did not finish in 5 s') })
    await expect.poll(async () => (await api.lastTurn(background.conversationId)).state).toBe('done')
    await expect
      .poll(async () => (await api.lastTurn(stuck.conversationId)).meta.error)
      .toContain('no activity for 5 s')
  })
})

test('a limit that the user set ends a turn that makes progress', async ({ serve, world }) => {
  const api = await serve({ timeoutMs: 3000 })
  world.model.script('busy', ...Array(100).fill(run('sleep 0.5')))
  const { conversationId } = await api.send({ message: 'busy', wait: false })
  await expect.poll(async () => (await api.lastTurn(conversationId)).meta.error).toContain('did not finish in 3 s')
})

test('Stop works on a full disk, and the record follows once there is room', async ({ serve, world, skip }) => {
  const disk = join(world.dir, 'disk')
  mkdirSync(disk)
  const mounted = await execa('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', disk], { reject: false })
  skip(mounted.failed, 'it takes the right to mount a small disk')
  const api = await serve({}, { DSH_CODEX_BRIDGE_STATE: join(disk, 'state') })
  try {
    const workspace = join(disk, 'project')
    mkdirSync(workspace)
    world.model.script('slow', run('sleep 4266'))
    const { conversationId: id, turnId } = await api.send({ message: 'slow', workspace, wait: false })
    const read = async () => (await api.get('read', { id, workspace, timeline: 0 })).turns
    await expect.poll(read).toMatchObject([{ items: [{ status: 'running' }] }])
    expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(5e6))).toThrow('ENOSPC')

    expect((await api.post('cancel', { conversationId: id, workspace })).cancelledTurnIds).toEqual([turnId])
    expect(running(world, 'sleep 4266')).toEqual([])
    rmSync(join(disk, 'filler'))
    expect(await read()).toMatchObject([{ state: 'cancelled' }])
  } finally {
    await api.close()
    await execa('umount', ['--lazy', disk])
  }
})
