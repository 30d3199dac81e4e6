// Raw logs are bounded, and can be pruned.
import { readdirSync, readFileSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { MAX_LOG_BYTES } from '../../lib/store/files/turn-log.ts'
import { filesIn, openSample, openStore, SAMPLE, startTurn, thread } from './support.ts'

const DAY_MS = 86_400_000

test.for([
  ['many lines', 450, 100_000],
  ['a few very long ones', 5, 9_000_000],
] as const)('a log of %s keeps its head and its tail, and says how much is cut', async ([, count, bytes]) => {
  const store = openStore()
  const log = store.openLog('m-1')
  const lines = Array.from({ length: count }, (_, at) => JSON.stringify({ at, text: '字'.repeat(bytes / 3) }))
  lines.unshift('{"at":"first"}')
  lines.push('{"at":"last"}')
  for (const line of lines) log.append('stdout', line)
  log.close()

  const file = readFileSync(store.path('logs/m-1.stdout.jsonl'))
  expect(file.length).toBeLessThanOrEqual(MAX_LOG_BYTES)
  const kept = file.toString().trimEnd().split('\n')
  const cutAt = kept.findIndex((line) => line.includes('"bridge.cut"'))
  const tailAt = lines.length - (kept.length - cutAt - 1)
  expect(cutAt).toBeGreaterThan(0)
  expect(tailAt).toBeLessThan(lines.length)
  expect(kept.toSpliced(cutAt, 1).join() === lines.toSpliced(cutAt, tailAt - cutAt).join()).toBe(true)
  expect(JSON.parse(kept[cutAt]).bytes).toBe(Buffer.byteLength(`${lines.slice(cutAt, tailAt).join('\n')}\n`))
})

test('pruning removes old logs, but none that a turn needs, and nothing else', async () => {
  const store = openSample()
  const { turn, finish } = await startTurn(store)
  const old = ['m-20261210-092140-17ab03fe.stdout.jsonl', 'm-20261210-092140-17ab03fe.stderr.log']
  for (const name of [...old, `${SAMPLE.threadInJson}.stdout.jsonl`]) {
    store.put(`logs/${name}`, JSON.stringify({ thread_id: thread(1) }).padEnd(100))
  }
  store.put('logs/notes.txt', 'mine')
  const longAgo = new Date(Date.now() - 40 * DAY_MS)
  for (const name of Object.keys(filesIn(store.root))) utimesSync(store.path(name), longAgo, longAgo)
  store.put('logs/m-20261209-140311-f09a6d25.stdout.jsonl', 'recent')
  const records = () => [filesIn(store.path('inbox')), filesIn(store.path('outbox'))]
  const before = records()

  expect(await store.pruneLogs({ olderThanMs: 30 * DAY_MS })).toEqual({ files: 3, bytes: 300 })
  expect(readdirSync(store.path('logs')).sort()).toEqual([
    `${SAMPLE.threadInLog}.stdout.jsonl`,
    'm-20261209-140311-f09a6d25.stdout.jsonl',
    `${turn.id}.stderr.log`,
    `${turn.id}.stdout.jsonl`,
    'notes.txt',
  ])
  expect(records()).toEqual(before)
  await finish()
})
