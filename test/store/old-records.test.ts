import { readFileSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { aTurn, filesIn, openSample, openStore, SAMPLE, thread } from './support.ts'

const { archived, ...listed } = SAMPLE

test('the sample lists each kind of record, newest first, none damaged', async () => {
  const store = openSample()
  const page = await store.list({ archived: false })
  expect(page.warnings).toEqual([])
  expect(page.conversations.map(({ id }) => id)).toEqual(Object.values(listed))
  expect(page.conversations.map((row) => [row.title, row.turnCount, row.state, row.legacy, row.damaged])).toEqual([
    ['Flaky upload test', 2, 'done', false, false],
    ['订单列表翻到后面几页就很慢，怎么优化？', 2, 'done', false, false],
    ['缓存击穿的处理', 3, 'done', false, false],
    ['Should the config file be TOML or YAML?', 1, 'done', true, false],
    ['已经推送的合并提交怎么撤销？', 1, 'done', true, false],
    ['List the licences of our dependencies.', 1, 'interrupted', true, false],
  ])
  expect(await store.ids({ archived: true })).toEqual([archived])
})

test('old records are continued, renamed and deleted with their files untouched', async () => {
  const store = openSample()
  const before = filesIn(store.layout.root)
  for (const id of [SAMPLE.handoff, SAMPLE.threadInJson]) {
    const { turnCount, threadId, legacy, createdAt } = await store.findConversation(id)
    await store.addTurn(aTurn(id, 'And then?', 'OK', { threadId }), [])
    await store.editConversation(id, { title: 'Renamed' }, createdAt)
    expect(await store.findConversation(threadId)).toMatchObject({
      id,
      title: 'Renamed',
      legacy,
      turnCount: turnCount + 1,
    })
    await store.removeConversation(id)
    expect(await store.findConversations([id, threadId])).toEqual([undefined, undefined])
  }
  expect(await store.ids({ q: '缓存' })).toEqual([])
  expect(filesIn(store.layout.root)).toMatchObject(before)
})

describe('dsh-codex-handoff', () => {
  test('a failed turn shows its cause, and a turn that its index lost is in its place', async () => {
    expect(await openSample().turns(SAMPLE.handoff)).toMatchObject([
      { state: 'done', old: true, durationMs: 14_000, meta: { usageScope: 'thread', actualEffort: 'low' } },
      { state: 'failed', exitCode: 1, meta: { error: 'stream disconnected before completion' } },
      { state: 'done', prompt: '再试一次：多个进程之间呢？' },
    ])
  })

  test.for(['{"version":1,"conversations":[{"id":"c-2026', '{"conversations":[7]}'])(
    'the index %s gives a warning and costs only the title',
    async (text) => {
      const store = openSample()
      await store.rows()
      store.put('conversations.json', text)
      const { conversations, warnings } = await store.list({ archived: false })
      expect(warnings).toEqual([expect.stringMatching(/conversations\.json is damaged/)])
      expect(conversations.map(({ id }) => id)).toEqual(Object.values(listed))
      expect(conversations[2]).toMatchObject({ turnCount: 3, title: expect.stringContaining('缓存过期') })
    },
  )

  test('numbers saved as text are numbers, and a title is one plain line', async () => {
    const store = openStore()
    store.put('conversations.json', { conversations: [{ id: 'c-1', title: '\u001b[32m两\n行\u001b[0m\0' }] })
    store.put('outbox/m-1.prompt.md', 'Hello')
    const usage = { input_tokens: '9', output_tokens: '2' }
    store.put('inbox/m-1.json', { conversationId: 'c-1', exit_code: '0', duration_s: '1.5', usage })
    expect(await store.rows()).toMatchObject([{ title: '两 行' }])
    expect(await store.turns('c-1')).toMatchObject([
      { exitCode: 0, durationMs: 1500, meta: { usage: { input_tokens: 9, output_tokens: 2 } } },
    ])
  })

  test('a turn that a crash left running is interrupted', async () => {
    const store = openStore()
    store.put('outbox/m-1.prompt.md', 'Hello')
    store.put('inbox/m-1.json', { conversationId: 'c-1', state: 'running' })
    expect(await store.rows()).toMatchObject([{ id: 'c-1', state: 'interrupted' }])
    expect(await store.unfinishedTurns([])).toEqual([])
  })

  test('a conversation added later is noticed, also by questions asked at the same moment', async () => {
    const store = openStore()
    store.put('outbox/m-1.prompt.md', 'Hello')
    expect(await store.ids()).toEqual(['m-1'])
    const turns = [{ id: 'm-1', promptFile: 'D:\\项目\\.bridge\\outbox\\m-1.prompt.md' }]
    store.put('conversations.json', { conversations: [{ id: 'c-1', title: '你好', threadId: thread(1), turns }] })
    for (const rows of await Promise.all([store.rows(), store.rows(), store.rows()])) {
      expect(rows).toMatchObject([{ id: 'c-1', title: '你好', threadId: thread(1), turnCount: 1, legacy: false }])
    }
  })
})

describe('gpt_bridge.ps1', () => {
  test('the thread comes from the JSON, else from the log, else is unknown', async () => {
    const rows = await openSample().findConversations([SAMPLE.threadInJson, SAMPLE.threadInLog, SAMPLE.noReply])
    expect(rows.map((row) => row.threadId)).toEqual([
      '019d8e31-6c2f-7a19-b0d4-58e7a3c1f962',
      '019d8812-f5a0-7c36-a7e9-14b2d6c80e35',
      null,
    ])
  })

  test.for(['thread_id', 'threadId', 'resumeThreadId'])('the JSON may name the thread as %s', async (key) => {
    const store = openStore()
    store.put('outbox/我的 问题.prompt.md', 'Hello')
    store.put('inbox/我的 问题.json', { thread_id: '', [key]: thread(1) })
    expect(await store.rows()).toMatchObject([{ id: '我的 问题', threadId: thread(1) }])
  })

  test('a record is followed file by file as the script writes it', async () => {
    const store = openStore()
    expect(await store.rows()).toEqual([])
    store.put('outbox/m-1.prompt.md', 'Hello')
    store.put('logs/m-1.stdout.jsonl', '')
    expect(await store.rows()).toMatchObject([{ id: 'm-1', state: 'interrupted', threadId: null }])
    store.put('logs/m-1.stdout.jsonl', { type: 'thread.started', thread_id: thread(1) })
    expect(await store.rows()).toMatchObject([{ threadId: thread(1) }])
    store.put('inbox/m-1.reply.md', 'Goodbye')
    expect(await store.rows({ q: 'goodbye' })).toMatchObject([{ state: 'done' }])
    rmSync(store.path('outbox/m-1.prompt.md'))
    expect(await store.rows()).toEqual([])
  })

  test.for([
    ['2026-11-03T20:15:44.0000000+08:00'],
    ['/Date(1793708144000)/'],
    [{ value: '/Date(1793708144000)/', DisplayHint: 2 }],
    [1793708144000],
    [1793708144],
  ])('the time %j is understood', async ([created_at]) => {
    const store = openStore()
    store.put('outbox/m-1.prompt.md', 'Hello')
    store.put('inbox/m-1.json', { created_at })
    expect(await store.rows()).toMatchObject([{ createdAt: Date.UTC(2026, 10, 3, 12, 15, 44) }])
  })

  test('its other files make no conversation and no warning', async () => {
    const store = openStore()
    for (const name of ['threads.json', 'queue/m-1.prompt.md', 'inbox/notes.json']) store.put(name, '[1]')
    expect(await store.list({ archived: false })).toMatchObject({ conversations: [], nextCursor: null, warnings: [] })
  })
})

const crlf = (text: string) => text.replaceAll('\n', '\r\n')
const SAVED_AS = {
  CRLF: (text: string) => crlf(`${text}\n`),
  CR: (text: string) => text.replaceAll('\n', '\r'),
  'UTF-8 with a byte-order mark': (text: string) => `\uFEFF${text}`,
  'UTF-16 little-endian': (text: string) => Buffer.from(`\uFEFF${crlf(text)}\r\n`, 'utf16le'),
  'UTF-16 big-endian': (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
}

test.for(Object.keys(SAVED_AS))('old files saved as %s read like clean ones', async (form) => {
  const files = {
    'outbox/m-20260102-030405-a.prompt.md': '# Bridge message\n\n## Role\nAdvise.\n\n## Request\n你好 😀\n第二行',
    'inbox/m-20260102-030405-a.reply.md': '回答\n\n第二段',
    'inbox/m-20260102-030405-a.json': '{\n"exit_code": 0,\n"model": "gpt-5.5"\n}',
    'logs/m-20260102-030405-a.stdout.jsonl': `{"thread_id":"${thread(1)}"}\n{"type":"turn.started"}`,
    'conversations.json': '{"conversations":[\n{"id":"c-1","title":"标题","createdAt":1793708144000}]}',
  }
  const [clean, saved] = await Promise.all(
    [(text: string) => text, SAVED_AS[form]].map(async (save) => {
      const store = openStore()
      for (const [name, text] of Object.entries(files)) store.put(name, save(text))
      return { rows: await store.rows(), turns: await store.turns('m-20260102-030405-a') }
    }),
  )
  expect(clean.rows).toMatchObject([{ title: '标题' }, { title: '你好 😀', threadId: thread(1), model: 'gpt-5.5' }])
  expect(saved).toEqual(clean)
})

describe('a damaged record is shown as damaged and hides no other', () => {
  const cut = (bytes: Buffer) => bytes.subarray(0, 160)
  test.for([
    ['our JSON, cut short', SAMPLE.renamed, 'inbox/m-20261210-092140-17ab03fe.json', cut],
    ['a handoff JSON, emptied', SAMPLE.handoff, 'inbox/m-20261118-102233-7f3e.json', () => ''],
    ['a script JSON, zeroed', SAMPLE.threadInLog, `inbox/${SAMPLE.threadInLog}.json`, () => Buffer.alloc(64)],
    ['a missing prompt', SAMPLE.promoted, 'outbox/m-20261209-141027-3e58c1d4.prompt.md', () => undefined],
  ] as const)('%s', async ([, id, name, harm]) => {
    const store = openSample()
    const { turnCount } = await store.findConversation(id)
    const harmed = harm(readFileSync(store.path(name)))
    if (harmed === undefined) rmSync(store.path(name))
    else store.put(name, harmed)
    const rows = await store.rows()
    expect(rows.map((row) => row.id)).toEqual(Object.values(listed))
    expect(rows.filter((row) => row.damaged)).toMatchObject([{ id, turnCount }])
    expect((await store.turns(id)).filter((turn) => turn.damaged)).toMatchObject([
      { damaged: expect.stringContaining(store.path(name)), reply: expect.stringMatching(/./) },
    ])
  })

  test("a conversation's own file, which an edit then refuses to overwrite", async () => {
    const store = openSample()
    store.put(`conversations/${SAMPLE.renamed}.json`, '{"title": "Fla')
    expect(await store.findConversation(SAMPLE.renamed)).toMatchObject({ damaged: true, turnCount: 2 })
    await expect(store.editConversation(SAMPLE.renamed, { archived: true }, 0)).rejects.toThrow(/Mend it or remove it/)
  })

  test('a conversation id too long for a file name', async () => {
    const store = openSample()
    store.put('outbox/m-1.prompt.md', 'Hello')
    store.put('inbox/m-1.json', { conversationId: '长'.repeat(200) })
    expect(await store.ids()).toEqual(expect.arrayContaining([...Object.values(listed), '长'.repeat(200)]))
  })
})
