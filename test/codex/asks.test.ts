// A request says all that a yes grants.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { parseAsk } from '../../lib/codex/live/asks.ts'
import { callFunction, run } from '../../scripted/model.ts'
import { callNotes, notesServer } from '../../scripted/steps.ts'
import { test } from '../support/fixtures.ts'
import { answerAsk, approvalKey, stepsOf, untilState } from './support.ts'

const attended = { engine: 'live', approvalKey, wait: false }

test('an MCP tool that needs approval asks each time, with its arguments', async ({ api, world }) => {
  world.configureCodex({ tables: `${notesServer()}required = true` })
  const calls = [
    callNotes('write_note', { text: '是' }),
    callNotes('write_note', { text: 'no' }),
    callNotes('read_note'),
  ]
  world.model.script('notes', ...calls)
  const turn = await api.send({ message: 'notes', ...attended })
  const ask = await answerAsk(api, turn, true)
  expect(ask).toMatchObject({ kind: 'tool', server: 'notes', tool: 'write_note', description: 'Replaces the note.' })
  expect(JSON.parse(ask.arguments)).toEqual({ text: '是' })
  await answerAsk(api, turn, false)
  await untilState(api, turn.conversationId)
  expect((await stepsOf(api, turn.conversationId, 'tool')).at(-1).result).toBe('The note says: 是')
})

test("an MCP server's form is asked as questions, and each answer has its field's type", async ({ api, world }) => {
  world.configureCodex({ tables: `${notesServer()}required = true` })
  world.model.script('notes', callNotes('ask_title'))
  const turn = await api.send({ message: 'notes', ...attended })
  const { questions } = await answerAsk(api, turn, true, { title: 'Milk', pinned: 'Yes' })
  expect(questions.map(({ id }) => id).sort()).toEqual(['pinned', 'title'])
  expect(questions[0].question).toContain('Name the note.')
  await untilState(api, turn.conversationId)
  const [{ result }] = await stepsOf(api, turn.conversationId, 'tool')
  expect(JSON.parse(result)).toMatchObject({ action: 'accept', content: { title: 'Milk', pinned: true } })
})

test("a command's extra permissions are named", async ({ api, world }) => {
  world.configureCodex({ features: { exec_permission_approvals: true } })
  const additional_permissions = { network: { enabled: true }, file_system: { write: [world.workspace] } }
  const options = { sandbox_permissions: 'with_additional_permissions', additional_permissions }
  world.model.script('write', run('touch made', options))
  const turn = await api.send({ message: 'write', ...attended })
  expect((await answerAsk(api, turn, true)).permissions).toEqual(['network', `write ${world.workspace}`])
  await untilState(api, turn.conversationId)
  expect(existsSync(join(world.workspace, 'made'))).toBe(true)
})

test.for([true, false])(
  'a wider sandbox is granted for one turn only if the answer is %s',
  async (allow, { api, world }) => {
    world.configureCodex({ features: { request_permissions_tool: true } })
    const permissions = { file_system: { write: [world.workspace] } }
    const widen = callFunction('request_permissions', { reason: 'To write.', permissions })
    world.model.script('write', widen, run('touch now'))
    const turn = await api.send({ message: 'write', model: 'gpt-5.5', ...attended })
    expect(await answerAsk(api, turn, allow)).toEqual({
      kind: 'permissions',
      permissions: [`write ${world.workspace}`],
      reason: 'To write.',
    })
    await untilState(api, turn.conversationId)
    world.model.script('again', run('touch later'))
    await api.send({ message: 'again', conversationId: turn.conversationId, approvalKey })
    expect(['now', 'later'].map((name) => existsSync(join(world.workspace, name)))).toEqual([allow, false])
  },
)

const askAboutCommand = (more) => {
  const params = { threadId: 't', command: 'yes', ...more }
  const request = { id: 1, method: 'item/commandExecution/requestApproval', params }
  return parseAsk(request, { patches: new Map(), findAgentName: () => undefined })
}

test('input for a running program is not passed off as a command', () => {
  expect(askAboutCommand({ kind: 'writeStdin' }).ask).toMatchObject({ kind: 'command', isInput: true })
})

test.for([{ kind: 'novel' }, { additionalPermissions: { camera: { enabled: true } } }])(
  'a request that cannot be shown in full is never granted: %j',
  (more) => {
    const { ask, reply } = askAboutCommand(more)
    expect(ask.kind).toBe('unknown')
    expect(reply({ allow: true })).toBeUndefined()
  },
)
