/** Marks what one Codex starts, so that it can be found after it has left Codex's process tree. */
import { setTimeout as delay } from 'node:timers/promises'
import { logged } from '../../system/log.ts'
import { findByEnvironment, programName } from '../../system/process-table.ts'
import type { Launch } from './launch.ts'

/** In Codex's own environment, which its helper programs and hooks inherit. */
const PROCESS_VARIABLE = 'CODEX_BRIDGE_PROCESS'
/** In the environment of Codex's commands only. */
const COMMAND_VARIABLE = 'CODEX_BRIDGE_COMMAND'
/** How long a command that Codex has just ended gets to exit. */
const EXIT_WAIT_MS = 200
const NAMED_PROCESSES = 5

export function addMark(launch: Launch, mark: string): Launch {
  const allowed = launch.config.shell_environment_policy?.include_only
  const overrides = {
    ...launch.overrides,
    [`shell_environment_policy.set.${COMMAND_VARIABLE}`]: mark,
    // Codex applies this list last, so it would remove the mark.
    ...(Array.isArray(allowed) &&
      allowed.length > 0 && { 'shell_environment_policy.include_only': [...allowed, COMMAND_VARIABLE] }),
  }
  return { ...launch, overrides, env: { ...launch.env, [PROCESS_VARIABLE]: mark } }
}

/** The ids of the commands of one Codex that still run. */
export function findCommands(mark: string): Promise<number[]> {
  return findByEnvironment(`${COMMAND_VARIABLE}=${mark}`).catch(logged("Codex's commands could not be listed", []))
}

/** Says what a Codex that has exited left running, such as a development server. `undefined` when it left nothing. */
export async function describeLeftovers(mark: string): Promise<string | undefined> {
  if ((await findCommands(mark)).length === 0) return undefined
  await delay(EXIT_WAIT_MS)
  const pids = await findCommands(mark)
  if (pids.length === 0) return undefined
  const describe = async (pid: number): Promise<string> => `${(await programName(pid)) ?? 'a program'} (process ${pid})`
  const names = await Promise.all(pids.slice(0, NAMED_PROCESSES).map(describe))
  const more = pids.length > NAMED_PROCESSES ? ` and ${pids.length - NAMED_PROCESSES} more` : ''
  return `Codex left this running after the turn: ${names.join(', ')}${more}. End it yourself when you no longer need it.`
}
