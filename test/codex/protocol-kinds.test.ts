// A new kind of item or request in Codex's protocol must be handled, or ignored for a stated reason.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect } from 'vitest'
import { AskRequest, IGNORED_REQUESTS } from '../../lib/codex/live/asks.ts'
import { IGNORED_ITEMS, ThreadItem } from '../../lib/codex/threads/items.ts'
import { CODEX } from '../../scripted/codex-home.ts'
import { test } from '../support/fixtures.ts'

test("every kind of item and request in Codex's protocol is handled, or ignored with a reason", async ({ world }) => {
  const args = [CODEX, 'app-server', 'generate-ts', '--experimental', '--out', world.workspace]
  await execa(process.execPath, args, { env: world.env, extendEnv: false })
  const readKinds = (file, field) =>
    [...readFileSync(join(world.workspace, file), 'utf8').matchAll(new RegExp(`"${field}": "([^"]+)"`, 'g'))]
      .map(([, kind]) => kind)
      .sort()

  const items = [...ThreadItem.options.map(({ shape }) => shape.type.value), ...Object.keys(IGNORED_ITEMS)]
  expect(items.sort()).toEqual(readKinds('v2/ThreadItem.ts', 'type'))
  const requests = [...AskRequest.options.map(({ shape }) => shape.method.value), ...Object.keys(IGNORED_REQUESTS)]
  expect(requests.sort()).toEqual(readKinds('ServerRequest.ts', 'method'))
})
