// The screens that the other tests see in English, in a light and wide window: here in Chinese, dark and narrow.
import { addFile, escalate, say } from '../../scripted/model.ts'
import { expect, expectAccessible, openPanel, test } from './page.ts'

test.use({ locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 380, height: 760 } })

test('each screen fits a narrow window and passes axe', async ({ page, dsh, world }) => {
  const reply =
    '答案是**50%**，即 \\(x^* = \\frac{1}{2}\\)。\n\n| 文件 | 说明 |\n|---|---|\n| `笔记.md` | 新加的一条笔记 |'
  world.model.script('写笔记', escalate('git --version', '想看看版本。'), addFile('笔记.md', '第一行'), say(reply))
  const panel = await openPanel(page, (await dsh.web({ config: { sandbox: 'workspace-write' } })).origin)
  const look = (screen: string) =>
    test.step(screen, async () => {
      await expectAccessible(page)
      expect(await panel.region.evaluate((region) => region.scrollWidth - region.clientWidth)).toBe(0)
    })

  await panel.inOptions(() => look('options'))
  await panel.send('写笔记')
  await expect(panel.button('拒绝')).toBeVisible()
  await look('approval')
  await panel.button('拒绝').click()
  await expect(panel.log.locator('math')).toBeVisible()
  await panel.idle()
  await panel.log.locator('section summary', { hasText: '笔记.md' }).click()
  await expect(panel.log.getByRole('option', { name: /第一行/ })).toBeVisible()
  await look('changes')

  await panel.button('编辑并重新发送').click()
  await expect(panel.region.getByRole('checkbox')).toBeVisible()
  await look('editing')
  await expect(panel.log.getByRole('textbox')).toBeInViewport({ ratio: 1 })
  await panel.button('取消').click()
  await panel.message.fill('/')
  await expect(panel.region.getByRole('listbox', { name: '命令' })).toBeVisible()
  await look('commands')
  for (const command of ['undo', 'account', 'review']) {
    await panel.send(`/${command}`)
    await expect(panel.dialog).toBeVisible()
    await look(command)
    await page.keyboard.press('Escape')
  }
})
