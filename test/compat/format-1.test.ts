// A store that release 0.1.0 wrote opens whole, and its conversations go on.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { filesIn } from '../store/support.ts'
import { test } from '../support/fixtures.ts'
import { codexApp, PNG } from '../support/programs.ts'

const FIXTURE = join(import.meta.dirname, '../fixtures/format-1')
/** The turn whose host was killed, and that nobody has closed yet. */
const LEFT_RUNNING = 'm-20261226-195921-8b9d0be8'

/** Answers by request, less what names the machine that gave them, and less the wording of errors. */
const ANSWERS: Record<string, any> = JSON.parse(
  readFileSync(join(FIXTURE, 'answers.json'), 'utf8'),
  function (key, value) {
    const ofTheMachine = ['workspace', 'bridgeRoot', 'codex', 'defaults', 'file'].includes(key)
    return ofTheMachine || (key === 'error' && ('code' in this || this.id === LEFT_RUNNING)) ? undefined : value
  },
)
const CONVERSATIONS = ['list?', 'list?archived=1'].flatMap((request) => ANSWERS[request].body.conversations)
const titled = (title: string) => CONVERSATIONS.find((conversation) => conversation.title === title)

const NOTES = ['Add a notes file', 'I added `notes.txt`.', '这是一个透明的像素。', '{"count":2}']
const HISTORIES = {
  '笔记 and a picture': NOTES,
  '笔记 and a picture (fork)': NOTES,
  'Paint the fence': ['Paint the fence', 'The fence is green.', 'Go south', 'Going south.'],
  '数据库迁移怎么做？': ['数据库迁移怎么做？', '先给数据库加锁。'],
  'Name a river': ['Name a river', 'The Danube.'],
  'Made in a terminal': ['Made in a terminal', 'Hello, terminal.'],
  'Review the uncommitted changes': ['The sign is wrong.'],
  'Name a mountain': ['Name a mountain', 'The Matterhorn.'],
}

function install(world) {
  const root = join(world.workspace, '.bridge')
  cpSync(join(FIXTURE, 'store'), root, { recursive: true })
  writeFileSync(join(root, '.gitignore'), '*\n')
  cpSync(join(FIXTURE, 'codex'), world.codexHome, { recursive: true })
  return root
}

test('every route answers as the release did, and no finished record is rewritten', async ({ api, world }) => {
  const root = install(world)
  // Codex lists a thread's turns from a database of its own, which it fills from the rollout when it loads the thread.
  const codex = await codexApp(world)
  for (const { threadId: latest, earlierThreadIds } of Object.keys(HISTORIES).map(titled)) {
    for (const threadId of [...earlierThreadIds, latest]) await codex.request('thread/resume', { threadId })
  }
  await codex.quit()
  const before = Object.entries(filesIn(root)).filter(([name]) => !name.includes(LEFT_RUNNING))
  for (const [request, answer] of Object.entries(ANSWERS)) {
    const [route, query] = request.split('?')
    const actual = await api.tryGet(route, Object.fromEntries(new URLSearchParams(query)))
    expect.soft(actual, request).toMatchObject(answer)
  }
  expect(filesIn(root)).toMatchObject(Object.fromEntries(before))
})

test('its images are served, and a turn with an image or a schema can be sent again', async ({ api, world }) => {
  install(world)
  const conversationId = titled('笔记 and a picture').id
  const [, withImage, withSchema] = await api.turns(conversationId)
  const image = await fetch(api.url('image', { name: withImage.meta.images[0] }))
  expect(Buffer.from(await image.arrayBuffer())).toEqual(PNG)

  await api.post('retry', { conversationId, turnId: withImage.id })
  expect(JSON.stringify(world.model.requests.at(-1).body.input.at(-1))).toContain('data:image/png')
  await api.post('retry', { conversationId, turnId: withSchema.id })
  expect(world.model.requests.at(-1).body).toMatchObject({ text: { format: { schema: withSchema.meta.outputSchema } } })
})

describe.for(['exec', 'live'])('on the %s engine', (engine) => {
  test('each conversation goes on, and the model gets its history', async ({ api, world }) => {
    install(world)
    for (const [title, history] of Object.entries(HISTORIES)) {
      const { id: conversationId, threadId, turnCount } = titled(title)
      const message = `Go on with ${conversationId}`
      const result = await api.send({ message, conversationId, engine })
      expect(result, title).toMatchObject({ state: 'done', reply: `Echo: ${message}`, conversationId, threadId })
      expect(world.model.received(message).history, title).toEqual(expect.arrayContaining(history))
      expect(await api.turns(conversationId), title).toHaveLength(turnCount + 1)
    }
  })
})
