/** Windows refuses a rename while a reader, a virus scanner or a search indexer has the file open. */
import stubborn from 'stubborn-fs'

/** Tries again for up to ten seconds. */
export const renamePatiently = stubborn.retry.rename({ timeout: 10_000, interval: 100 })
