/** A connection to one `codex app-server`: JSON-RPC, one object a line. */
import { JSONRPCClient, JSONRPCErrorException, type JSONRPCResponse } from 'json-rpc-2.0'
import { z } from 'zod'
import { BridgeError } from '../../contract/errors.ts'
import { PACKAGE } from '../../package.ts'
import { tryJson } from '../../system/json.ts'
import { codexFailure } from '../failure.ts'
import type { CodexProcess, Exit, LineListener } from '../launch/process.ts'
import type { Codex, Invocation } from '../launch/program.ts'

const START_TIMEOUT_MS = 30_000
/** Resuming or forking a very long thread takes a while. */
const REQUEST_TIMEOUT_MS = 120_000
const EXIT_GRACE_MS = 3000
const METHOD_NOT_FOUND = -32601

/** Codex 0.150 counts reading a thread in pages, and loading one without its turns, as experimental. */
const HELLO = { clientInfo: PACKAGE, capabilities: { experimentalApi: true } }

const Message = z.looseObject({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
})

export const Anything = z.unknown()

export interface ServerRequest {
  readonly id: string | number
  readonly method: string
  readonly params: unknown
}

export interface Listener {
  readonly line: LineListener
  notification(method: string, params: unknown): void
  /** `undefined` refuses the request as unknown. */
  request(request: ServerRequest): Promise<object | undefined>
}

export class AppServer {
  /** Without one, notifications are dropped and requests are refused. */
  listener: Listener | undefined
  readonly #process: CodexProcess
  readonly #client = new JSONRPCClient((message) => this.#send(message))
  #failure: BridgeError | undefined

  private constructor(process: CodexProcess) {
    this.#process = process
    void process.exited.then((exit) => {
      this.#failure = process.failure(exit)
      this.#client.rejectAllPendingRequests('')
    })
  }

  static async start(codex: Codex, invocation: Omit<Invocation, 'command'>, signal?: AbortSignal): Promise<AppServer> {
    const process = await codex.start({ ...invocation, command: ['app-server'] }, (stream, line) => {
      server.listener?.line(stream, line)
      if (stream === 'stdout' && line !== null) server.#receive(line)
    })
    const server = new AppServer(process)
    const stop = (): void => void server.stop()
    signal?.addEventListener('abort', stop)
    try {
      signal?.throwIfAborted()
      await server.request(Anything, 'initialize', HELLO, START_TIMEOUT_MS)
      server.#send({ method: 'initialized' })
      return server
    } catch (error) {
      await server.stop()
      throw error
    } finally {
      signal?.removeEventListener('abort', stop)
    }
  }

  get running(): boolean {
    return this.#process.running
  }

  /** Settles when the process has ended, with the error for whatever it left undone. */
  async ended(): Promise<Exit & { error: BridgeError }> {
    const exit = await this.#process.exited
    return { ...exit, error: this.#process.failure(exit) }
  }

  async request<Schema extends z.ZodType>(
    schema: Schema,
    method: string,
    params: object,
    timeoutMs = REQUEST_TIMEOUT_MS,
  ): Promise<z.output<Schema>> {
    if (this.#failure) throw this.#failure
    try {
      return schema.parse(await this.#client.timeout(timeoutMs).request(method, params))
    } catch (cause) {
      if (cause instanceof JSONRPCErrorException) throw this.#failure ?? codexFailure(cause.message)
      const message = `Codex's answer to ${method} was not understood. Update Codex and the bridge.`
      throw new BridgeError('codex_failed', message, { cause })
    }
  }

  /** Lets it save its threads and exit. Only its exit frees them for another Codex. */
  async close(): Promise<void> {
    this.#process.endInput()
    const timer = setTimeout(() => void this.stop(), EXIT_GRACE_MS)
    await this.#process.exited
    clearTimeout(timer)
  }

  stop(): Promise<void> {
    return this.#process.stop()
  }

  stopAfter(interrupt: () => Promise<unknown>): Promise<void> {
    return this.#process.stopAfter(interrupt)
  }

  #send(message: object): void {
    this.#process.write(`${JSON.stringify(message)}\n`)
  }

  #receive(line: string): void {
    const message = tryJson(Message, line)
    if (message === undefined) return
    const { id, method, params } = message
    if (method === undefined) this.#client.receive(message as unknown as JSONRPCResponse)
    else if (id === undefined) this.listener?.notification(method, params)
    else void this.#answer({ id, method, params })
  }

  async #answer(request: ServerRequest): Promise<void> {
    const { id, method } = request
    const result = await this.listener?.request(request)
    this.#send(result ? { id, result } : { id, error: { code: METHOD_NOT_FOUND, message: `${method} is refused` } })
  }
}
