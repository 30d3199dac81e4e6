/** Finds programs on `PATH`. Set-up uses this before anything is installed, so it has no dependencies. */
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** @param {string[]} names */
export function findProgram(...names) {
  const extension = process.platform === 'win32' ? '.exe' : ''
  const directories = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  return names.flatMap((name) => directories.map((directory) => join(directory, name + extension))).find(existsSync)
}

export function findChromium() {
  return process.env.CHROMIUM_PATH || findProgram('chromium', 'chromium-browser', 'google-chrome')
}
