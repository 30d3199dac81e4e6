import { mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { expect } from 'vitest'
import { locateCodex } from '../../lib/codex/launch/locate.ts'
import { CODEX, ROOT } from '../../scripted/codex-home.ts'
import { needsUnix } from '../../scripted/platform.ts'
import { test } from '../support/fixtures.ts'

function machine({ dir }, platform) {
  const put = (path, text = '') => {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), text, { mode: 0o755 })
    return join(dir, path)
  }
  const find = (env, command?) =>
    locateCodex({
      env,
      command,
      platform,
      arch: platform === process.platform ? process.arch : 'x64',
      installPrefix: dir,
    })
  return { put, find }
}

test("on Windows, the App's newest copy comes before PATH", ({ world }) => {
  const { put, find } = machine(world, 'win32')
  const onPath = put('tools/codex.exe')
  const [newest, older] = ['9', 'a'].map((name) => put(`local/OpenAI/Codex/bin/${name}/codex.exe`))
  utimesSync(older, 1, 1)
  const env = { LOCALAPPDATA: join(world.dir, 'local'), Path: `;"${dirname(onPath)}"` }
  expect([find(env), find(env, 'codex'), find({ ...env, LOCALAPPDATA: world.dir })]).toEqual([newest, onPath, onPath])
})

test("on Windows, npm's shim leads to the binary, and a script that needs a shell is never chosen", ({ world }) => {
  const { put, find } = machine(world, 'win32')
  const shim = put(
    'npm/codex.cmd',
    '@ECHO off\r\n"%_prog%"  "%dp0%\\node_modules\\@openai\\codex\\bin\\codex.js" %*\r\n',
  )
  put('npm/node_modules/@openai/codex/bin/codex.js')
  const native = put(
    'npm/node_modules/@openai/codex/node_modules/@openai/codex-win32-x64/vendor/x86_64-pc-windows-msvc/bin/codex.exe',
  )
  expect([find({ PATH: dirname(shim) }), find({}, shim), find({}, put('other/codex.cmd', 'echo'))]).toEqual([
    native,
    native,
    undefined,
  ])
})

test("npm's link leads to the native binary, and the user's own wrapper is run as it is", ({ world }) => {
  needsUnix('it makes symbolic links')
  const { put, find } = machine(world, process.platform)
  const wrapper = put('bin/wrapper', '#!/bin/sh\nexec codex "$@"\n')
  symlinkSync(CODEX, join(world.dir, 'bin/codex'))
  expect(find({ PATH: dirname(wrapper) })).toMatch(/vendor\/[^/]+\/bin\/codex$/)
  expect(find({ PATH: dirname(wrapper) }, 'wrapper')).toBe(wrapper)
})

test("pnpm's shim leads to the native binary", ({ world }) => {
  const { find } = machine(world, process.platform)
  expect(find({ PATH: join(ROOT, 'e2e/node_modules/.bin') })).toMatch(/vendor.+bin[\\/]codex(\.exe)?$/)
})

test.for([
  ["an older pnpm's", 'exec node  "$basedir/../global/@openai/codex/bin/codex.js" "$@"'],
  ["pnpm's for cmd", 'node  "%~dp0\\..\\global\\@openai\\codex\\bin\\codex.js" %*'],
  ["Yarn's on Windows", '@"%~dp0\\..\\global\\.bin\\codex.cmd"   %*'],
])('%s shim leads to the native binary', ([, text], { world }) => {
  const { put, find } = machine(world, 'win32')
  put('global/@openai/codex/bin/codex.js')
  put('global/.bin/codex.cmd', 'node  "%~dp0\\..\\@openai\\codex\\bin\\codex.js" %*')
  const native = put('node_modules/@openai/codex-win32-x64/vendor/x86_64-pc-windows-msvc/bin/codex.exe')
  expect(find({}, put('bin/codex.cmd', text))).toBe(native)
})

test("on macOS, the App's copy is used when PATH has none", ({ world }) => {
  const { put, find } = machine(world, 'darwin')
  const inApp = put('Applications/ChatGPT.app/Contents/Resources/codex-cli/bin/codex')
  put('Applications/Codex.app/Contents/Resources/codex')
  const onPath = put('bin/codex')
  expect([find({ HOME: world.dir }), find({ HOME: world.dir, PATH: dirname(onPath) })]).toEqual([inApp, onPath])
})

test('neither a relative PATH entry nor PATH behind a named command is tried', ({ world }) => {
  const { put, find } = machine(world, 'darwin')
  const directory = dirname(put('bin/codex'))
  expect(find({ PATH: relative(process.cwd(), directory) })).toBeUndefined()
  expect(find({ PATH: directory }, join(world.dir, 'absent'))).toBeUndefined()
})
