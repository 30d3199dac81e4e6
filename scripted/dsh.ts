// Packs the plugin, installs it into a DSH home, and runs the real DSH there.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { ROOT } from './codex-home.ts'

export const DSH = join(ROOT, 'e2e/node_modules/@deepseek-ai/dsh/lib/bin.js')
export const TARBALL = join(ROOT, '.local/dsh-codex-bridge.tgz')
/** A home with the plugin in its web and headless profiles, which each test copies. */
export const TEMPLATE_HOME = join(ROOT, '.local/dsh-template')

export const pack = () => execa('pnpm', ['pack', '--out', TARBALL], { cwd: ROOT })

/** Runs `dsh plugin add`. It keeps this process's environment, which has pnpm's store and settings. */
export function addPlugin(home: string, profile: string, spec: string) {
  mkdirSync(home, { recursive: true })
  return execa(process.execPath, [DSH, 'plugin', '--profile', profile, 'add', spec], {
    cwd: home,
    env: { DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1' },
    all: true,
  })
}

export async function buildTemplate() {
  await pack()
  rmSync(TEMPLATE_HOME, { recursive: true, force: true })
  for (const profile of ['web', 'headless']) await addPlugin(TEMPLATE_HOME, profile, `file:${TARBALL}`)
}

export function copyTemplate(home: string) {
  cpSync(TEMPLATE_HOME, home, { recursive: true, verbatimSymlinks: true })
  return home
}

/** Writes the home's own patch layer. JSON is YAML too. */
export function patchHome(home: string, rows: object[]) {
  writeFileSync(join(home, 'cordis.patch.yml'), JSON.stringify(rows))
}

/** What DSH needs in order to run on the scripted agent, with no account. */
export const dshEnvironment = (home: string, agentOrigin: string) => ({
  DSH_HOME: home,
  DSH_TELEMETRY_DISABLED: '1',
  DEEPSEEK_API_KEY: 'scripted-deepseek-key',
  DEEPSEEK_BASE_URL: agentOrigin,
})

interface Launch {
  readonly cwd: string
  readonly env: Record<string, string | undefined>
}

/** Starts `dsh web`, on a free port unless one is given, and resolves once it serves. */
export async function serveDsh({ cwd, env }: Launch, port = 0) {
  const child = execa(process.execPath, [DSH, 'web', '--no-open', '--port', String(port)], {
    cwd,
    env,
    extendEnv: false,
    all: true,
    reject: false,
    forceKillAfterDelay: 20_000,
  })
  let output = ''
  const origin = await new Promise<string>((resolve, reject) => {
    child.all.on('data', (chunk) => {
      output += chunk
      const url = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(output)
      if (url) resolve(url[0])
    })
    child.then(() => reject(new Error(`DSH did not start:\n${output}`)), reject)
  })
  return {
    origin,
    pid: child.pid as number,
    exited: child,
    output: () => output,
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal)
      await child
    },
  }
}

export const runHeadless = ({ cwd, env }: Launch, task: string) =>
  execa(process.execPath, [DSH, '--profile', 'headless', task], { cwd, env, extendEnv: false, stdin: 'ignore' })
