// What the tests of a turn's account share.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { expect } from 'vitest'
import { CODEX } from '../../scripted/codex-home.ts'

export const ENGINES = ['exec', 'live']
export const approvalKey = 'a-key-that-the-panel-made-up'

export const stepsOf = async (api, conversationId, type) =>
  (await api.lastTurn(conversationId)).items.filter((item) => item.type === type)

export const untilState = (api, conversationId, state = 'done') =>
  expect.poll(async () => (await api.lastTurn(conversationId)).state).toBe(state)

/** Waits for the turn's open request, answers it, and returns what was asked. */
export async function answerAsk(api, { conversationId, turnId }, allow, answers?) {
  const find = async () => (await api.lastTurn(conversationId)).items.find(({ decision }) => decision === 'pending')
  await expect.poll(find).toBeDefined()
  const { id, ask } = await find()
  await api.post('approve', { turnId, itemId: id, approvalKey, allow, answers })
  return ask
}

/** Does `work` on an app-server that the bridge did not start, as the Codex App would. */
export async function inCodexApp(world, work) {
  const child = spawn(process.execPath, [CODEX, 'app-server'], { cwd: world.workspace, env: world.env })
  const messages: any[] = []
  createInterface(child.stdout).on('line', (line) => messages.push(JSON.parse(line)))
  const next = async (isWanted) => {
    await expect.poll(() => messages.some(isWanted)).toBe(true)
    return messages.splice(messages.findIndex(isWanted), 1)[0]
  }
  let lastId = 0
  const request = async (method, params) => {
    const id = ++lastId
    child.stdin.write(`${JSON.stringify({ id, method, params })}\n`)
    const { result, error } = await next((message) => message.id === id && !message.method)
    if (error) throw new Error(error.message)
    return result
  }
  const runTurn = async (threadId, text, more = {}) => {
    await request('turn/start', { threadId, input: [{ type: 'text', text }], ...more })
    await next(({ method }) => method === 'turn/completed')
  }
  try {
    await request('initialize', { clientInfo: { name: 'app', version: '1' }, capabilities: { experimentalApi: true } })
    return await work({ request, runTurn })
  } finally {
    child.stdin.end()
    await once(child, 'close')
  }
}
