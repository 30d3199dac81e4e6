// A deleted conversation leaves no text in any file.
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { aTurn, filesIn, openSample, openStore, SAMPLE, type TestStore } from './support.ts'

/** The files that hold any of these texts. */
function holders(store: TestStore, texts: string[]) {
  const needles = texts.map((text) => Buffer.from(text).toString('latin1'))
  const files = Object.entries({ ...filesIn(store.root), ...filesIn(store.state) })
  return files.filter(([, bytes]) => needles.some((needle) => bytes.includes(needle))).map(([name]) => name)
}

test('its text goes from the store, the copy and the bytes of the index, in every form', async () => {
  const store = openStore()
  // The index holds letters in upper case, in threes, and as numbers for pairs. A term is stored less the beginning
  // that it shares with the term before it, so these are the ends of terms.
  const folded = ['ЖЩЮ'.slice(1), 'ЩЮЯ'.slice(1), '𩸽'.toString(), String(0x42f * 0x110000 + 0x42e).slice(-6)]
  const plain = ['жщюя', 'secret title', 'secret from codex', 'secret image', 'secret part']
  for (let at = 0; at < 30; at++) {
    await store.addTurn(aTurn(`c-${at}`, `kept ${at}`), [])
    await store.addTurn(aTurn('c-secret', `жщюя ${at}`, '𩸽', { id: `m-${at}` }), [])
    await store.rows()
  }
  await store.editConversation('c-secret', { title: 'secret title' }, 0)
  await store.saveExternalText('c-secret', [{ id: 't', at: 1, text: 'secret from codex' }])
  await store.addImage('m-3', { format: 'png', bytes: new TextEncoder().encode('secret image') })
  store.put('inbox/m-3.reply.md.0123abcd.tmp', 'secret part')
  await store.updateCopy()
  for (const text of folded) expect(holders(store, [text]), text).toContain('index.sqlite')
  for (const text of plain) expect(holders(store, [text]), text).not.toEqual([])

  await store.removeConversation('c-secret')
  expect(holders(store, [...folded, ...plain])).toEqual([])
  expect(await store.ids({ q: 'kept' })).toHaveLength(30)
})

test("an older tool's files stay, but their text leaves the copy and the index, also a rebuilt one", async () => {
  const store = openSample()
  await store.updateCopy()
  const { title } = await store.conversation(SAMPLE.noReply)
  const own = [expect.stringMatching(/^outbox.m-20261101/)]
  await store.removeConversation(SAMPLE.noReply)
  expect(holders(store, [title])).toEqual(own)
  rmSync(store.layout.index)
  await store.updateCopy()
  expect(holders(store, [title])).toEqual(own)

  rmSync(store.layout.file('conversation', SAMPLE.noReply))
  expect(await store.conversation(SAMPLE.noReply)).toMatchObject({ title })
})
