/** Stops a process and all that it started. Codex puts each command in a session of its own, so a group kill misses them. */
import { setTimeout as delay } from 'node:timers/promises'
import { execa } from 'execa'
import { listProcesses, type ProcessRow } from './process-table.ts'
import { systemProgram } from './windows.ts'

const TERMINATE_GRACE_MS = 2000
const KILL_GRACE_MS = 2000
const POLL_MS = 20
const START_TOLERANCE_MS = 2000

/** An id alone may have passed to another program; with its start time it names one process. */
export type ProcessIdentity = Pick<ProcessRow, 'pid' | 'startedAt'>

/** Those of `known` that still run, with their descendants. */
async function survivors(known: readonly ProcessIdentity[]): Promise<ProcessRow[]> {
  const table = await listProcesses()
  const tree = new Set(
    table.filter((row) =>
      known.some(({ pid, startedAt }) => pid === row.pid && Math.abs(startedAt - row.startedAt) < START_TOLERANCE_MS),
    ),
  )
  for (const { pid } of tree) for (const row of table) if (row.parent === pid) tree.add(row)
  return [...tree]
}

/** Stops a child of this process that has not exited, whose id is therefore still its own. */
export async function stopChild(pid: number): Promise<void> {
  if (process.platform === 'win32') {
    await execa(systemProgram('taskkill.exe'), ['/PID', String(pid), '/T', '/F'], { reject: false })
    return
  }
  let tree = await survivors((await listProcesses()).filter((row) => row.pid === pid))
  for (const [signal, graceMs] of [
    ['SIGTERM', TERMINATE_GRACE_MS],
    ['SIGKILL', KILL_GRACE_MS],
  ] as const) {
    for (const row of tree) send(row.pid, signal)
    for (const deadline = Date.now() + graceMs; tree.length > 0 && Date.now() < deadline; ) {
      await delay(POLL_MS)
      tree = await survivors(tree)
    }
  }
}

/** Stops a process that a dead host left behind, if its id still names it. */
export async function stopOrphan(orphan: ProcessIdentity): Promise<void> {
  if ((await survivors([orphan])).length > 0) await stopChild(orphan.pid)
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {
    // It ended on its own.
  }
}
