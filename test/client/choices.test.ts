import { expect, test } from 'vitest'
import { controlsOf } from '../../client/state/choices.ts'

const catalog = {
  models: [
    { slug: 'big', displayName: 'Big', defaultReasoning: 'medium', reasoningLevels: ['low', 'medium', 'ultra'] },
    { slug: 'small', displayName: 'Small', defaultReasoning: 'low', reasoningLevels: ['low', 'medium'] },
  ],
  defaults: { model: 'big', reasoning: 'medium' },
}
const defaults = { sandbox: 'read-only', maxSandbox: 'workspace-write', isolate: 'off', engine: 'exec' }
const choices = (sources: object) => controlsOf({ picked: {}, catalog, defaults, ...sources } as any).choices

test("an effort that the chosen model lacks gives way to that model's default", () => {
  const conversation = { model: 'big', reasoning: 'ultra' }
  expect(choices({ conversation })).toMatchObject(conversation)
  expect(choices({ conversation, picked: { model: 'small' } })).toMatchObject({ model: 'small', reasoning: 'low' })
})

test('a record alone never selects full access', () => {
  const sources = {
    defaults: { ...defaults, maxSandbox: 'danger-full-access' },
    conversation: { sandbox: 'danger-full-access' },
  }
  expect(choices(sources).sandbox).toBe('workspace-write')
  expect(choices({ ...sources, picked: sources.conversation }).sandbox).toBe('danger-full-access')
})

test('a mode above the ceiling is lowered to it', () => {
  const sources = { defaults: { ...defaults, maxSandbox: 'read-only' }, conversation: { sandbox: 'workspace-write' } }
  expect(choices(sources).sandbox).toBe('read-only')
})

test("the remembered Live switch yields to a conversation's own engine, and to full isolation", () => {
  expect(choices({ rememberedEngine: 'live' }).engine).toBe('live')
  expect(choices({ rememberedEngine: 'live', conversation: { engine: 'exec' } }).engine).toBe('exec')
  expect(choices({ rememberedEngine: 'live', picked: { isolate: 'full' } }).engine).toBe('exec')
})
