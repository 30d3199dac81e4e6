// The two installs that the README gives, each from outside the checkout into a fresh DSH home.
import { appendFileSync, copyFileSync, cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { apiAt } from '../scripted/api.ts'
import { ROOT } from '../scripted/codex-home.ts'
import { addPlugin, dshEnvironment, serveDsh, TARBALL } from '../scripted/dsh.ts'
import { test as base, expect } from './support/fixtures.ts'

const test = base.extend<{ outside: string; expectWorking: (home: string) => Promise<void> }>({
  // Inside the checkout, Node would find a package that the plugin forgot to depend on.
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  outside: async ({}, use) => {
    const dir = mkdtempSync(join(tmpdir(), 'bridge-install-'))
    await use(dir)
    rmSync(dir, { recursive: true, force: true })
  },
  /** A turn through DSH, the panel's button on its page, and a second turn through the installed command. */
  expectWorking: ({ world, agent, page }, use) =>
    use(async (home) => {
      const env = { ...world.env, ...dshEnvironment(home, agent.origin) }
      const dsh = await serveDsh({ cwd: world.workspace, env })
      try {
        const { reply, conversationId } = await apiAt(dsh.origin).post('send', { message: '你好' })
        expect(reply).toBe('Echo: 你好')
        await page.goto(dsh.origin)
        await page.getByRole('button', { name: 'Continue' }).click()
        await expect(page.getByRole('button', { name: 'GPT', exact: true })).toBeVisible()
        const command = join(home, 'profiles/web/node_modules/.bin/codex-bridge')
        const options = { cwd: world.workspace, env, extendEnv: false }
        const { stdout } = await execa(command, ['send', '--resume', conversationId, 'again'], options)
        expect(stdout).toBe('Echo: again')
        expect(world.model.received('again').history).toEqual(['你好', 'Echo: 你好', 'again'])
      } finally {
        await dsh.stop()
      }
    }),
})

test('the tarball holds built code, installs with no build approval, and runs a turn', async ({
  outside,
  expectWorking,
}) => {
  const tarball = join(outside, 'dsh-codex-bridge.tgz')
  copyFileSync(TARBALL, tarball)
  const home = join(outside, 'home')
  await addPlugin(home, 'web', `file:${tarball}`)

  const installed = join(home, 'profiles/web/node_modules/dsh-codex-bridge')
  const has = (name: string) => existsSync(join(installed, name))
  const shipped = ['dist/index.js', 'dist/client.js', 'assets/icon.svg', 'locale/en.json', 'locale/zh.json']
  expect([...shipped, 'lib', 'scripts', 'e2e'].filter(has)).toEqual(shipped)
  await expectWorking(home)
})

test('a git URL installs once its build is allowed, and runs a turn', async ({ outside, expectWorking }) => {
  test.slow()
  const repository = join(outside, 'repository')
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
  for (const name of stdout.split('\0')) {
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(repository, name))
  }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'The working tree']]) {
    await execa('git', args, { cwd: repository })
  }
  const url = `git+${pathToFileURL(repository)}`
  const home = join(outside, 'home')

  await expect(addPlugin(home, 'web', url)).rejects.toThrow(/allowBuilds/)
  // `pmOnFail` has the user's own pnpm do the build. Otherwise pnpm downloads the pinned one, and refuses it when
  // the registry is a mirror that serves no signatures.
  const settings = `\npmOnFail: warn\nallowBuilds:\n  "dsh-codex-bridge@${url}": true\n`
  appendFileSync(join(home, 'profiles/web/pnpm-workspace.yaml'), settings)
  await addPlugin(home, 'web', url)
  await expectWorking(home)
})
