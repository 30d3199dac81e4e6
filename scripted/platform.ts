// Lets a test, or a helper that it calls, say which system it needs. On another one the test is skipped with the reason.

/** `TEST_PLATFORM` shows what another system would skip. */
const platform = process.env.TEST_PLATFORM ?? process.platform
let skipTest: ((reason: string) => void) | undefined

/** The test runners call this before each test. Outside a test, nothing is skipped. */
export function setSkip(skip: typeof skipTest): void {
  skipTest = skip
}

export function needsLinux(why: string): void {
  if (platform !== 'linux') skipTest?.(`Needs Linux: ${why}.`)
}

export function needsUnix(why: string): void {
  if (platform === 'win32') skipTest?.(`Needs Linux or macOS: ${why}.`)
}
