/** Stops a process and all that it started. Codex puts each command in a session of its own, so a group kill misses them. */
import { setTimeout as delay } from 'node:timers/promises'
import { execa } from 'execa'
import { listProcesses, type ProcessRow } from './process-table.ts'
import { systemProgram } from './windows.ts'

const TERMINATE_GRACE_MS = 2000
const KILL_GRACE_MS = 2000
const POLL_MS = 20
/** Another user's process, such as one under `sudo`, cannot be frozen, and may never stop starting others. */
const FREEZE_ROUNDS = 20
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
  await stopTree((await listProcesses()).filter((row) => row.pid === pid))
}

/** Terminates these processes and their descendants, and kills those that ignore it. */
export async function stopTree(roots: readonly ProcessIdentity[]): Promise<void> {
  let tree = roots.length > 0 ? await survivors(roots) : []
  for (const [signal, graceMs] of [
    ['SIGTERM', TERMINATE_GRACE_MS],
    ['SIGKILL', KILL_GRACE_MS],
  ] as const) {
    tree = await freeze(tree)
    for (const next of [signal, 'SIGCONT'] as const) for (const row of tree) send(row.pid, next)
    for (const deadline = Date.now() + graceMs; tree.length > 0 && Date.now() < deadline; ) {
      await delay(POLL_MS)
      tree = await survivors(tree)
    }
  }
}

/** Freezes all that a child of this process has started, until `stopTree` is given the result. */
export async function freezeDescendants(pid: number): Promise<ProcessRow[]> {
  return process.platform === 'win32' ? [] : freeze((await listProcesses()).filter((row) => row.parent === pid))
}

/**
 * Freezes a tree until it has stopped growing, and returns all of it.
 * A child born between a listing and a signal would lose its parent, and with it the only link to the tree.
 */
async function freeze(known: readonly ProcessRow[]): Promise<ProcessRow[]> {
  const frozen = new Map<number, ProcessRow>()
  for (let fresh = known, round = 0; fresh.length > 0 && round < FREEZE_ROUNDS; round++) {
    for (const row of fresh) {
      send(row.pid, 'SIGSTOP')
      frozen.set(row.pid, row)
    }
    // A failed listing must not leave the others frozen for good.
    const tree = await survivors([...frozen.values()]).catch(() => [])
    fresh = tree.filter((row) => !frozen.has(row.pid))
  }
  return [...frozen.values()]
}

/** Stops a process that a dead host left behind, if its id still names it. */
export async function stopOrphan(orphan: ProcessIdentity): Promise<void> {
  if ((await survivors([orphan])).length > 0) await stopChild(orphan.pid)
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {
    // It ended on its own, or is another user's.
  }
}
