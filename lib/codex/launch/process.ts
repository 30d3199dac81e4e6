/** One running Codex: its lines as they arrive, how it ended, and a stop that leaves nothing behind. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { BridgeError } from '../../contract/errors.ts'
import type { Hosts } from '../../system/hosts.ts'
import { LineSplitter } from '../../system/lines.ts'
import { freezeDescendants, stopChild, stopTree } from '../../system/process-tree.ts'
import { causeInStderr, codexFailure } from '../failure.ts'
import type { Launch } from './launch.ts'

const STDERR_TAIL_CHARS = 32_000
/** Something that Codex started can outlive it and keep its pipes open. */
const DRAIN_MS = 1000

export type Stream = 'stdout' | 'stderr'

/** `null` stands for a line too long to hold. It must not throw. */
export type LineListener = (stream: Stream, line: string | null) => void

export interface Exit {
  readonly exitCode: number | null
  readonly signal: NodeJS.Signals | null
}

export interface Command extends Pick<Launch, 'env' | 'secrets'> {
  readonly program: string
  readonly args: readonly string[]
  readonly cwd: string
}

export class CodexProcess {
  /** Settles after the last line, and never rejects. */
  readonly exited: Promise<Exit>
  readonly #child: ChildProcessWithoutNullStreams
  #stderr = ''
  #startFailure: BridgeError | undefined
  #stopping: Promise<void> | undefined

  constructor({ program, args, cwd, env, secrets }: Command, hosts: Hosts, onLine: LineListener) {
    const child = spawn(program, args, { cwd, env, windowsHide: true })
    this.#child = child
    child.on('error', (cause) => {
      const remedy = `Check that it is Codex, and that ${cwd} exists.`
      const message = `${program} cannot be started (${cause.message}). ${remedy}`
      this.#startFailure = new BridgeError('codex_missing', message, { cause })
    })
    // Node makes no pipes when the process is out of file handles.
    if (!child.stdin) throw new BridgeError('codex_failed', `${program} cannot be started: too many files are open.`)
    // A Codex that exits before it has read its input is reported by its exit.
    child.stdin.on('error', () => {})
    const splitters = (['stdout', 'stderr'] as const).map((stream) => {
      const lines = new LineSplitter((raw) => {
        const line = raw && secrets.reduce((text, secret) => text.replaceAll(secret, '[redacted]'), raw)
        if (stream === 'stderr') this.#stderr = `${this.#stderr}${line ?? ''}\n`.slice(-STDERR_TAIL_CHARS)
        onLine(stream, line)
      })
      child[stream].on('data', (chunk: Buffer) => lines.push(chunk))
      return lines
    })
    const forget = this.#track(hosts)
    let drain: NodeJS.Timeout | undefined
    child.on('exit', () => {
      drain = setTimeout(() => {
        child.stdout.destroy()
        child.stderr.destroy()
      }, DRAIN_MS)
    })
    this.exited = new Promise((resolve) => {
      child.on('close', (exitCode, signal) => {
        clearTimeout(drain)
        for (const lines of splitters) lines.flush()
        forget()
        resolve({ exitCode: this.#startFailure ? null : exitCode, signal })
      })
    })
  }

  get running(): boolean {
    const { pid, exitCode, signalCode } = this.#child
    return pid !== undefined && exitCode === null && signalCode === null
  }

  write(text: string): void {
    this.#child.stdin.write(text)
  }

  endInput(text = ''): void {
    this.#child.stdin.end(text)
  }

  /** Terminates Codex and its commands, kills what ignores that, and resolves once they are gone. */
  stop(): Promise<void> {
    this.#stopping ??= (async () => {
      const { pid } = this.#child
      if (pid !== undefined && this.running) await stopChild(pid).catch(() => {})
      // Where the process table could not be read, Codex itself at least goes.
      this.#child.kill('SIGKILL')
      await this.exited
    })()
    return this.#stopping
  }

  /** Stops after `interrupt`. Codex then kills its commands itself, and can orphan a sandbox that was just starting. */
  async stopAfter(interrupt: () => Promise<unknown>): Promise<void> {
    const { pid } = this.#child
    const commands = pid !== undefined && this.running ? await freezeDescendants(pid).catch(() => []) : []
    await interrupt()
    await this.stop()
    await stopTree(commands).catch(() => {})
  }

  /** Why Codex ended without finishing its work. */
  failure({ exitCode, signal }: Exit): BridgeError {
    const how = signal ? `it was ended by ${signal}` : `it exited with code ${exitCode} before it had finished`
    const cause = causeInStderr(this.#stderr)
    return this.#startFailure ?? codexFailure(cause ? `${cause} (${how})` : `${how}. Try again.`)
  }

  /** A Codex that could not be found again after a crash must not run. */
  #track(hosts: Hosts): () => void {
    const { pid } = this.#child
    try {
      if (pid !== undefined) return hosts.track(pid)
    } catch (error) {
      this.#startFailure = BridgeError.from(error)
      this.#child.kill('SIGKILL')
    }
    return () => {}
  }
}
