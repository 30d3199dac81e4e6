/** Windows looks for a program in the current directory first, which may be a workspace, so its own are named in full. */
import { win32 } from 'node:path'

export function systemProgram(path: string): string {
  return win32.join(process.env.SystemRoot || 'C:\\Windows', 'System32', path)
}
