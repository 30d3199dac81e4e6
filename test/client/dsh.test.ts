// The shapes of newer DSH releases, which the browser tests cannot meet.
import { expect, test } from 'vitest'
import { sessionDirectory } from '../../client/dsh/session.ts'
import { readToolCall } from '../../client/dsh/tool-call.ts'

test('a session in a worktree is followed to where it works', () => {
  const byId = { a: { id: 'a', cwd: '/other' }, b: { id: 'b', cwd: '/repo', retainedBy: { mainView: 1 } } }
  expect(sessionDirectory({ byId })).toBe('/repo')
  expect(sessionDirectory({ byId, projectionsBySession: { b: { values: { workingDirectory: '/tree' } } } })).toBe(
    '/tree',
  )
})

test('having no session is told apart from not knowing yet', () => {
  expect(sessionDirectory({ byId: {}, phase: 'pending' })).toBeUndefined()
  expect(sessionDirectory({ byId: {}, phase: 'ready' })).toBeNull()
})

test('a call whose arguments are still being written has no message yet', () => {
  const call = readToolCall({ callId: '1', toolName: 'codex_gpt', block: { argsRaw: '{"message": "hal' } })
  expect(call).toMatchObject({ message: '', review: false })
  expect(call.result).toBeUndefined()
})
