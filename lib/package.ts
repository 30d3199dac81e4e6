/** This package's name and version. */
import { createRequire } from 'node:module'

const { name, version } = createRequire(import.meta.url)('../package.json') as { name: string; version: string }

export const PACKAGE = { name, version } as const
