/** Lists the machine's running processes, on each platform. */
import { readdirSync, readFileSync } from 'node:fs'
import { uptime } from 'node:os'
import { execa } from 'execa'
import { systemProgram } from './windows.ts'

export interface ProcessRow {
  readonly pid: number
  readonly parent: number
  /** Epoch milliseconds, good to about a second. */
  readonly startedAt: number
}

/** `USER_HZ`, which Linux fixes for user space. */
const TICKS_PER_SECOND = 100

const POWERSHELL = 'WindowsPowerShell/v1.0/powershell.exe'
const WINDOWS_QUERY =
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ' +
  "$_.ProcessId, $_.ParentProcessId, 'R', $_.CreationDate.ToUniversalTime().ToString('o') -join ' ' }"

export async function listProcesses(platform: NodeJS.Platform = process.platform): Promise<ProcessRow[]> {
  if (platform === 'linux') return readProc()
  const { stdout } =
    platform === 'win32'
      ? await execa(systemProgram(POWERSHELL), ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY])
      : await execa('ps', ['-A', '-o', 'pid=,ppid=,stat=,lstart='], { env: { LC_ALL: 'C' } })
  return parseProcessRows(stdout)
}

/** Each line is: id, parent's id, state, start time. Zombies are left out. */
export function parseProcessRows(text: string): ProcessRow[] {
  return [...text.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.+)/gm)].map(([, pid, parent, time]) => ({
    pid: Number(pid),
    parent: Number(parent),
    startedAt: Date.parse(time ?? ''),
  }))
}

/** Containers often have no `ps`. */
function readProc(): ProcessRow[] {
  const bootedAt = Date.now() - uptime() * 1000
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      try {
        const stat = readFileSync(`/proc/${name}/stat`, 'utf8')
        const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
        const startedAt = bootedAt + (Number(fields[19]) * 1000) / TICKS_PER_SECOND
        return fields[0] === 'Z' ? [] : { pid: Number(name), parent: Number(fields[1]), startedAt }
      } catch {
        return [] // It ended after the listing.
      }
    })
}
