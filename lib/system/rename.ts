/** Windows refuses a rename while a reader, a virus scanner or a search indexer has the file open. */
import stubborn from 'stubborn-fs'

/** Tries again for up to ten seconds. */
export function renamePatiently(from: string | Buffer, to: string | Buffer): Promise<void> {
  // The library counts from the moment when it gets the options, so each rename gives them again.
  return stubborn.retry.rename({ timeout: 10_000, interval: 100 })(from, to)
}
