import { expect, test, vi } from 'vitest'
import { addQuote } from '../../client/dsh/composer.ts'

test('a newer DSH adds the quote itself, and where it declines the draft is still kept', () => {
  const insertQuote = vi.fn().mockReturnValueOnce(true).mockReturnValueOnce(false)
  const state = { getSnapshot: () => ({ draft: 'Mine' }), subscribe: vi.fn() }
  const input = { state, setDraft: vi.fn(), actions: { insertQuote } }
  addQuote(input, 'First')
  addQuote(input, 'Second\nline')
  expect(insertQuote.mock.calls[0]).toEqual([expect.stringContaining('First')])
  expect(input.setDraft.mock.calls).toEqual([[expect.stringMatching(/^Mine\n\n> .+\n> Second\n> line\n\n$/)]])
})
