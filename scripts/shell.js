/** Runs the programs that set-up needs, from the checkout's root. */
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))

/** A failure that its message explains in full. */
export class SetupError extends Error {}

/**
 * On Windows npm and pnpm are batch files, which only a shell can start.
 * @param {string[]} words
 * @returns {[string, string[], { cwd: string, shell: boolean }]}
 */
function invocation(words) {
  const [command = '', ...args] = words
  if (process.platform !== 'win32') return [command, args, { cwd: ROOT, shell: false }]
  return [words.map((word) => (/^[\w.-]+$/.test(word) ? word : `"${word}"`)).join(' '), [], { cwd: ROOT, shell: true }]
}

/**
 * Shows the program's output, passes it the signals that end us, and waits for it.
 * @param {string[]} words
 */
export async function run(...words) {
  const [command, args, options] = invocation(words)
  const child = spawn(command, args, { ...options, stdio: 'inherit' })
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => void child.kill(signal)
  process.on('SIGINT', forward).on('SIGTERM', forward)
  const [code, signal] = await once(child, 'exit').catch((error) => [error.message])
  process.off('SIGINT', forward).off('SIGTERM', forward)
  if (code !== 0) throw new SetupError(`"${words.join(' ')}" failed (${signal ?? code}).`)
}

/**
 * What the program prints, or nothing when it is missing or fails.
 * @param {string[]} words
 */
export function outputOf(...words) {
  const [command, args, options] = invocation(words)
  const { status, stdout } = spawnSync(command, args, { ...options, encoding: 'utf8' })
  return status === 0 ? stdout.trim() : ''
}

/** npm starts a script through a shell, which may die of a signal without passing it on. */
export function stopWithParent() {
  const parent = process.ppid
  setInterval(() => process.ppid !== parent && process.kill(process.pid, 'SIGTERM'), 500).unref()
}
