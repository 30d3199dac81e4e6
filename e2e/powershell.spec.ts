// gpt_bridge.ps1, as installed from the tarball, in PowerShell.
import { copyFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { execa } from 'execa'
import { cli } from '../test/support/programs.ts'
import { expect, test } from './support/fixtures.ts'

test('the script sends any text, returns the reply, and resumes', async ({ dsh, world }) => {
  const script = join(dsh.home, 'profiles/web/node_modules/dsh-codex-bridge/gpt_bridge.ps1')
  const PATH = [join(dsh.home, 'profiles/web/node_modules/.bin'), world.env.PATH].join(delimiter)
  const env = { ...world.env, PATH, POWERSHELL_TELEMETRY_OPTOUT: '1' }
  const powershell = (lines: string) => {
    writeFileSync(join(world.dir, 'caller.ps1'), `Set-Location '${world.workspace}'\n${lines}\nexit $LASTEXITCODE`)
    return execa('pwsh', ['-NoProfile', '-File', 'caller.ps1'], {
      cwd: world.dir,
      env,
      extendEnv: false,
      reject: false,
    })
  }
  const message = '--说 "你好" $HOME `n\n第二行\\'

  const first = await powershell(
    `$reply = & '${script}' '${message}' -Model gpt-5.5 -Reasoning high -Isolate\n"[$reply]"`,
  )
  expect(first).toMatchObject({ exitCode: 0, stdout: `[Echo: ${message}]` })
  const id = /conversationId: (\S+)/.exec(first.stderr)[1]
  await powershell(`& '${script}' again -Resume ${id}`)
  expect(world.model.received('again')).toMatchObject({
    model: 'gpt-5.5',
    effort: 'high',
    history: [message, `Echo: ${message}`, 'again'],
  })
  expect(JSON.parse((await cli(world, ['list', '--json'])).stdout).conversations).toMatchObject([
    { id, isolate: 'full' },
  ])
  expect(await powershell(`& '${script}' again -Resume 'no "such" one'`)).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('no "such" one'),
  })

  // A copy finds the package through the command on PATH.
  copyFileSync(script, join(world.workspace, 'gpt_bridge.ps1'))
  const chained = await powershell(
    '$one = ./gpt_bridge.ps1 one -PassThru\n./gpt_bridge.ps1 $one.reply -Resume $one.conversationId',
  )
  expect(chained.stdout).toBe('Echo: Echo: one')
  expect(world.model.requests.at(-1).history).toHaveLength(3)
})
