/** Fetches `@openai/codex` into a directory of ours, for machines that have no Codex. */
import { mkdir } from 'node:fs/promises'
import { execa } from 'execa'
import { BridgeError, messageOf } from '../../contract/errors.ts'
import type { CodexOptions } from './program.ts'

/** npm's own settings decide on the registry. */
export async function installCodex({ installPrefix, env }: CodexOptions, signal?: AbortSignal): Promise<void> {
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock']
  try {
    await mkdir(installPrefix, { recursive: true })
    await execa('npm', ['install', '--prefix', installPrefix, ...flags, '@openai/codex'], {
      cwd: installPrefix,
      env,
      extendEnv: false,
      stdin: 'ignore',
      cancelSignal: signal,
    })
  } catch (cause) {
    const message = `Codex could not be installed. Install it yourself with \`npm install -g @openai/codex\`.`
    throw new BridgeError('codex_missing', `${message}\n${messageOf(cause)}`, { cause })
  }
}
