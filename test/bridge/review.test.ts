import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { say } from '../../scripted/model.ts'
import { test } from '../support/fixtures.ts'
import { cli, git, initRepository } from '../support/programs.ts'

test('a review is a conversation that can be continued, with its usage unknown', async ({ api, world }) => {
  await initRepository(world)
  writeFileSync(join(world.workspace, 'sum.js'), 'export const sum = (a, b) => a - b\n')
  world.model.script('Review the current code changes', say('The sign is wrong.'))
  const result = await api.post('review', { model: 'gpt-5.5' })
  expect(result).toMatchObject({ reply: 'The sign is wrong.', usage: null, actualModel: null })
  expect(world.model.requests[0].model).toBe('gpt-5.5')

  const { conversationId: id } = await api.send({ message: 'Why?', conversationId: result.conversationId })
  expect(JSON.stringify(world.model.received('Why?').body.input)).toContain('The sign is wrong.')
  const { title, codexTimeline } = await api.get('read', { id })
  expect(title).toBe('Review the uncommitted changes')
  expect(codexTimeline.messages.filter(({ external }) => external)).toEqual([])
})

test('a review takes a base branch or a commit', async ({ api, world }) => {
  await initRepository(world)
  const { stdout: commit } = await git(world, 'rev-parse', 'HEAD')
  await api.post('review', { base: 'main' })
  expect(world.model.requests.at(-1).prompt).toContain("base branch 'main'")
  expect(await cli(world, ['review', '--commit', commit])).toMatchObject({ exitCode: 0 })
  expect(world.model.requests.at(-1).prompt).toContain(`commit ${commit}`)
})

test('a review with no such target, or with a message, spends nothing', async ({ api, world }) => {
  const refusal = async (body) => (await api.tryPost('review', body)).body.error
  expect(await refusal({})).toContain('needs a git repository')
  await initRepository(world)
  expect(await refusal({ base: 'nope' })).toContain('no branch or commit "nope"')
  expect(await refusal({ base: '--help' })).toContain('must be a branch or a commit')
  expect(await refusal({ base: 'main', commit: 'HEAD' })).toContain('not both')
  expect(await refusal({ message: 'look hard' })).toContain('takes a target and no message')
  expect(world.model.requests).toEqual([])
})
