import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { aTurn, openSample, openStore, SAMPLE } from './support.ts'

test('search finds titles, prompts and replies of every tool, in English and in Chinese', async () => {
  const store = openSample()
  const cases = {
    flaky: [SAMPLE.renamed],
    'FIFTY times': [SAMPLE.renamed],
    verlap: [SAMPLE.renamed],
    ｔｏｍｌ: [SAMPLE.threadInJson],
    游标分页: [SAMPLE.promoted],
    的处理: [SAMPLE.handoff],
    数据库: [SAMPLE.promoted, SAMPLE.handoff],
    撤销: [SAMPLE.threadInLog],
    锁: [SAMPLE.handoff],
    nx: [SAMPLE.handoff],
    '数据库　redis': [SAMPLE.handoff],
    '数据库 toml': [],
    用redis: [SAMPLE.handoff],
    销撤: [],
    confirmation: [],
  }
  for (const [q, ids] of Object.entries(cases)) expect(await store.ids({ q }), q).toEqual(ids)
  expect(await store.ids({ q: 'confirmation', archived: true })).toEqual([SAMPLE.archived])
})

test('what is typed is text, never query syntax', async () => {
  const store = openStore()
  const texts = ['a"b', 'pre*', 'NOT', 'NEAR(x', 'text:y', '100%', '_', "it's", '^up', '-rf', 'c++', 'C:\\d', '{}', '"']
  await store.addTurn(aTurn('c-plain', 'prefix ab near x text y 1000 its up rf c', ''), [])
  await store.addTurn(aTurn('c-odd', texts.join(' '), ''), [])
  for (const q of texts) expect(await store.ids({ q }), q).toEqual(['c-odd'])
  expect(await store.ids({ q: 'prefix OR 100%' })).toEqual([])
})

test('a new title is found, and the one it replaced is not', async () => {
  const store = openSample()
  expect(await store.ids({ q: 'flaky' })).toEqual([SAMPLE.renamed])
  await store.editConversation(SAMPLE.renamed, { title: '竞态' }, 0)
  expect(await store.ids({ q: 'flaky' })).toEqual([])
  expect(await store.ids({ q: '竞态' })).toEqual([SAMPLE.renamed])
})

test('every turn of a long conversation is found, a running one by its prompt', async () => {
  const store = openStore()
  for (let at = 0; at < 25; at++) {
    await store.addTurn(aTurn('c-1', `ask<${at}>`, `say<${at}>`, { state: at === 24 ? 'running' : 'done' }), [])
    await store.rows()
  }
  for (let at = 0; at < 24; at++) expect(await store.ids({ q: `ask<${at}> say<${at}> ask<24>` })).toEqual(['c-1'])
})

test('a search finds exactly the conversations that hold each of its words, page by page', async () => {
  const unit = fc.constantFrom(...'abAZσςΣ中文😀"* \n')
  const store = openStore()
  const texts = await fc.sample(fc.string({ unit, minLength: 8, maxLength: 30 }), { seed: 2, numRuns: 40 })
  const said = new Map<string, string>()
  for (const [at, text] of texts.entries()) {
    const id = `c-${at % 20}`
    await store.addTurn(aTurn(id, '.', text), [])
    said.set(id, `${said.get(id) ?? ''} ${text.toUpperCase()}`)
  }
  const all = await store.ids()
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 5 }), async (q) => {
      const found: string[] = []
      let cursor: string | undefined
      do {
        const page = await store.list({ q, archived: false, limit: 7, cursor })
        found.push(...page.conversations.map(({ id }) => id))
        cursor = page.nextCursor ?? undefined
      } while (cursor)
      const words = q
        .toUpperCase()
        .split(/([中文]+)|\s/)
        .filter(Boolean)
      expect(found).toEqual(all.filter((id) => words.every((word) => said.get(id).includes(word))))
    }),
    { seed: 3, numRuns: 300 },
  )
})
