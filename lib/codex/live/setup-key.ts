/** Tells whether an app-server that was started earlier still fits a turn. */
import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { WarmSpec } from '../engine.ts'
import type { CodexProgram } from '../launch/program.ts'

const INSTRUCTION_FILES = ['AGENTS.md', 'AGENTS.override.md']
const PROJECT_FILES = [...INSTRUCTION_FILES, join('.codex', 'rules')]
const HOME_FILES = [...INSTRUCTION_FILES, 'rules', join('rules', 'default.rules'), '.env']

/** It changes with whatever Codex reads only once, when it starts or when it loads a thread. */
export function buildSetupKey(program: CodexProgram, { cwd, settings, attended }: WarmSpec): string {
  const files = HOME_FILES.map((name) => join(program.home, name))
  for (let directory = cwd; ; directory = dirname(directory)) {
    files.push(...PROJECT_FILES.map((name) => join(directory, name)))
    if (dirname(directory) === directory) break
  }
  return JSON.stringify([
    cwd,
    settings.isolate,
    attended,
    program.setupStamp(cwd, settings.sandbox),
    files.map(readChangeTime),
  ])
}

function readChangeTime(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.ctimeMs
  } catch {
    // What we may not look at, Codex cannot read either.
    return undefined
  }
}
