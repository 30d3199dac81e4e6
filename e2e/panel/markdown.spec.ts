// What GPT wrote, as the panel shows it.

import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { gate, say } from '../../scripted/model.ts'
import { needsUnix } from '../../scripted/platform.ts'
import { addWorkspace } from '../../scripts/add-workspace.ts'
import { expect, expectAccessible, openPanel, test } from './page.ts'

test.use({ permissions: ['clipboard-read', 'clipboard-write'] })

const { raw } = String
const clipboard = (page) => expect.poll(() => page.evaluate(() => navigator.clipboard.readText()))
const SCRIPTS = '**/api/codex-bridge/script?*'

test('colours load with the first code, which stays readable if they fail to', async ({ page, dsh, world }) => {
  world.model.script('one', say('```ts\nconst one = 1\n```'))
  world.model.script('two', say('```ts\nlet two = 2\n```'))
  const asked: string[] = []
  page.on('request', (request) => asked.push(new URL(request.url()).searchParams.get('name')))
  const panel = await openPanel(page, (await dsh.web()).origin)
  await panel.ask('no `code`', 'Echo: no code')
  expect(asked).not.toContain('highlight')

  await page.route(SCRIPTS, (route) => route.abort())
  await Promise.all([
    page.waitForEvent('requestfailed', (request) => request.url().includes('highlight')),
    panel.ask('one', 'const one = 1'),
  ])
  await expect(panel.log.locator('[data-token]')).toHaveCount(0)

  await page.unroute(SCRIPTS)
  await panel.ask('two', 'let two = 2')
  await expect(panel.log.locator('[data-token=keyword]')).toHaveText(['const', 'let'])
})

test('a reply shows as source when its renderer fails to load, and can be loaded again', async ({
  page,
  dsh,
  world,
}) => {
  world.model.script('bold', say('It is **bold**.'))
  await page.route(SCRIPTS, (route) => route.abort())
  const panel = await openPanel(page, (await dsh.web()).origin)
  await panel.ask('bold', 'It is **bold**.This part of the panel could not be loaded.')
  await page.unroute(SCRIPTS)
  await panel.log.getByRole('button', { name: 'Load again' }).click()
  await expect(panel.log.getByRole('strong')).toHaveText('bold')
})

test('mathematics is drawn as MathML, and nothing else loads the renderer', async ({ page, dsh, world }) => {
  const plain = 'It costs $5 or $10. Set $HOME/$USER and $PATH:$HOME.'
  world.model.script('prices', say(`${plain} \`$x$\`\n\n\`\`\`\n\\(y\\)\n\`\`\``))
  const display = '\\[\n\\frac{a}{b}\n=\n\\sqrt{c}\n\\]'
  world.model.script(
    'maths',
    say(raw`Take \(x^*\) and $f*g*h$:`, `\n${display}\n`, raw`Not \(\href{https://a.test}{y}\).`),
  )
  const asked: string[] = []
  page.on('request', (request) => asked.push(request.url()))
  const { origin } = await dsh.web()
  const panel = await openPanel(page, origin)
  await panel.ask('prices', plain)
  expect(asked.join()).not.toContain('name=math')

  asked.length = 0
  await panel.ask('maths', 'Not')
  const formulas = panel.log.locator('math')
  await expect(formulas).toHaveText(['x∗', 'f∗g∗h', 'ab=c'])
  const [above, below] = await Promise.all(['a', 'b'].map((name) => formulas.getByText(name).boundingBox()))
  expect(below.y).toBeGreaterThan(above.y + above.height)
  await expect(panel.turns.last().locator('code')).toHaveText(raw`\(\href{https://a.test}{y}\)`)
  await expect(panel.log.locator('[href]')).toHaveCount(0)
  expect(asked.filter((url) => !url.startsWith(`${origin}/api/`))).toEqual([])
  await expectAccessible(page)
})

test('mathematics keeps every character of its source when the renderer fails to load', async ({
  page,
  dsh,
  world,
}) => {
  const reply = raw`Take \(x^*\) and $f*g*h$.`
  world.model.script('maths', say(reply))
  await page.route(SCRIPTS, (route) => (route.request().url().includes('name=math') ? route.abort() : route.continue()))
  const panel = await openPanel(page, (await dsh.web()).origin)
  await panel.ask('maths', reply)
})

test('Chinese keeps its emphasis, its addresses and room in a table', async ({ page, dsh, world }) => {
  const table = `| 说明 | Command |\n|---|---|\n| 安装依赖并构建整个项目的前端 | ${'pnpm_install_everything '.repeat(30)} |`
  const sentences = '答案是**50%**的，使用**`pnpm install`**安装，*斜体：*后面，访问https://example.com/docs了解更多。'
  world.model.script('中文', say(`${sentences}\n\n${table}`))
  const panel = await openPanel(page, (await dsh.web()).origin)
  await panel.ask('中文', '答案是50%的，使用pnpm install安装，斜体：后面')
  await expect(panel.log.locator('strong, em')).toHaveText(['50%', 'pnpm install', '斜体：'])
  await expect(panel.log.getByRole('link')).toHaveAttribute('href', 'https://example.com/docs')
  const { width } = await panel.log.getByRole('cell').first().boundingBox()
  expect(width).toBeGreaterThan(8 * 13)
})

test('a citation marker never shows, and Mermaid is labelled as source', async ({ page, dsh, world }) => {
  const half = gate()
  const diagram = '```mermaid\ngraph TD\n```'
  world.model.script('cite', say('It is so. \ue200cite\ue202turn0se', half.wait, `arch3\ue201 See:\n\n${diagram}`))
  const panel = await openPanel(page, (await dsh.web()).origin)
  await panel.inOptions(() => panel.live.check())
  await panel.send('cite')
  await expect(panel.log.getByText('It is so.')).toHaveText('It is so.')
  half.open()
  await expect(panel.log.getByText('It is so.')).toHaveText('It is so. See:')
  await expect(panel.log).toContainText('Mermaid source, not drawn')
  await panel.button('Copy reply').click()
  await clipboard(page).toBe(`It is so. See:\n\n${diagram}`)
})

test('a link to a file shows its path and line, and the keyboard can copy them', async ({ page, dsh, world }) => {
  const windows = raw`C:\Program Files (x86)\.app\_a.ts:7`
  const links = `[a b.ts](${world.workspace}/src/a b.ts:12), [the setup](${windows}), [my c.md](file:///other/my%20c.md#L3)`
  world.model.script('files', say(links))
  const panel = await openPanel(page, (await dsh.web()).origin)
  await panel.ask('files', `src/a b.ts:12, the setup ${windows}, /other/my c.md:3`)
  // This DSH has neither a desktop nor a viewer.
  await expect(panel.button('src/a b.ts:12')).toBeHidden()
  await panel.button('Copy the path src/a b.ts:12').press('Enter')
  await clipboard(page).toBe(`${world.workspace}/src/a b.ts:12`)
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await clipboard(page).toBe(windows)
  await expectAccessible(page)
})

test("DSH's desktop opens a document of the workspace, and never a program or a share", async ({
  page,
  dsh,
  world,
}) => {
  needsUnix('it makes symbolic links')
  test.skip(process.platform !== 'linux', 'The desktop is a stand-in for xdg-open.')
  const [programs, opened] = [join(world.dir, 'programs'), join(world.dir, 'opened.txt')]
  mkdirSync(programs)
  writeFileSync(opened, '')
  writeFileSync(join(programs, 'xdg-open'), `#!/bin/sh\necho "$1" >> "${opened}"\n`, { mode: 0o755 })
  for (const name of ['my notes.md', 'run.bat', 'it’s.md']) writeFileSync(join(world.workspace, name), 'text')
  symlinkSync('run.bat', join(world.workspace, 'disguised.md'))
  const paths = ['my notes.md:2', 'disguised.md', 'gone.md', 'run.bat', 'it’s.md', '../opened.txt', raw`\\nas\a.md`]
  world.model.script('files', say(paths.map((path) => `- [](${path})`).join('\n')))
  const { origin } = await dsh.web({ env: { DISPLAY: ':stand-in', PATH: programs + delimiter + world.env.PATH } })
  const panel = await openPanel(page, origin)
  await panel.ask('files', 'nas')
  await expect(panel.log.getByTitle(/^Open /)).toHaveText(paths.slice(0, 3))

  await panel.button('disguised.md').click()
  await panel.button('gone.md').click()
  await expect(panel.log.getByRole('alert')).toHaveText([/symbolic link/, 'This file is not there.'])
  await expectAccessible(page)
  await panel.button('my notes.md:2').press('Enter')
  await expect.poll(() => readFileSync(opened, 'utf8')).toBe(`${join(world.workspace, 'my notes.md')}\n`)
})

test("a right sidebar's viewer is given any file of the workspace, with its line", async ({ page, dsh, world }) => {
  const name = 'right-sidebar-stand-in'
  cpSync(join(import.meta.dirname, 'right-sidebar'), join(dsh.home, 'profiles/web/node_modules', name), {
    recursive: true,
  })
  writeFileSync(join(world.workspace, 'a #1.py'), 'pass')
  world.model.script('files', say('[](a #1.py:4)'))
  const { origin } = await dsh.web({ rows: [{ insert: [{ id: name, name }] }] })
  await addWorkspace(origin, world.workspace)
  const panel = await openPanel(page, origin)
  await panel.ask('files', 'a #1.py:4')
  await panel.button('a #1.py:4').click()
  await expect
    .poll(() => page.evaluate('window.openedResource'))
    .toEqual([
      expect.stringMatching(/^dsh-resource:\/\/file\/session\/[\w-]+\/\/.+%20one\/a%20%231\.py$/),
      { params: { line: 4 } },
    ])
})

test('a long reply is drawn as it is scrolled to, says so, and is copied whole', async ({ page, dsh, world }) => {
  const prose = Array.from({ length: 2000 }, (_, at) => `Paragraph ${at}: ${'some **more** words '.repeat(8)}`)
  const code = Array.from({ length: 12_000 }, (_, at) => `line(${at})`).join('\n')
  const reply = `${prose.join('\n\n')}\n\n\`\`\`js\n${code}\n\`\`\`\n\nThe end.`
  world.model.script('long', say(reply))
  const { origin, api } = await dsh.web()
  await api.post('send', { message: 'long' })
  const panel = await openPanel(page, origin)
  await panel.open('long')
  const paragraphs = panel.log.getByText(/^Paragraph \d+:/)
  await expect(panel.log.getByText('The end.')).toBeInViewport()
  await expect(panel.log.getByText('This long text is drawn as you scroll')).toBeInViewport()
  expect(await paragraphs.count()).toBeLessThan(200)
  await panel.button('Copy reply').click()
  await clipboard(page).toBe(reply)

  await panel.log.evaluate((log) => log.scrollTo({ top: log.scrollHeight / 4 }))
  await expect(panel.log.getByText(/^Paragraph [5-9]\d\d:/).first()).toBeAttached()
  await panel.button('Draw all').click()
  await expect(paragraphs).toHaveCount(prose.length)
  await expect(panel.log.getByText(/drawn as you scroll|Drawing/)).toBeHidden()
  expect(await panel.log.locator('pre').textContent()).toBe(code)
  await panel.button('Copy code').click()
  await clipboard(page).toBe(code)
})
