// What GPT wrote, as the panel shows it.
import { say } from '../../scripted/model.ts'
import { expect, openPanel, test } from './page.ts'

const SCRIPTS = '**/api/codex-bridge/script?*'

test('colours load with the first code, which stays readable if they fail to', async ({ page, dsh, world }) => {
  world.model.script('one', say('```ts\nconst one = 1\n```'))
  world.model.script('two', say('```ts\nlet two = 2\n```'))
  const asked: string[] = []
  page.on('request', (request) => asked.push(new URL(request.url()).searchParams.get('name')))
  const panel = await openPanel(page, (await dsh.web()).origin)
  await panel.ask('no code')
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
