/** The host's routes, typed from the contract and bound to one workspace. */
import type { ErrorCode } from '../../lib/contract/errors.ts'
import type * as In from '../../lib/contract/requests.ts'
import type * as Out from '../../lib/contract/responses.ts'

const BASE = '/api/codex-bridge'

type Target = { conversationId: string }

/** Route to `[request, response]`. */
interface Reads {
  list: [In.ListRequest, Out.ListResponse]
  read: [In.ReadRequest, Out.ReadResponse]
  status: [object, Out.StatusResponse]
  models: [object, Out.ModelsResponse]
  threads: [In.ThreadsRequest, Out.ThreadsResponse]
  context: [In.ContextRequest, Out.ContextResponse]
  call: [{ callId: string }, Out.CallResponse]
}

interface Writes {
  send: [In.SendRequest, Out.Accepted]
  retry: [In.RetryRequest, Out.Accepted]
  review: [In.ReviewRequest, Out.Accepted]
  steer: [In.SteerRequest, Out.SteerResponse]
  approve: [In.ApproveRequest, unknown]
  cancel: [Target, Out.CancelResponse]
  promote: [Target, Out.MoveResponse]
  fork: [Target, Out.MoveResponse]
  adopt: [{ threadId: string }, Target]
  rename: [Target & { title: string }, unknown]
  archive: [Target & { archived: boolean }, unknown]
  delete: [Target, unknown]
}

/** The host's codes, and those of the faults that only the panel sees. */
export type ProblemCode = ErrorCode | 'offline' | 'image_type' | 'image_limit'

export interface Problem {
  readonly code: ProblemCode
  /** The host's own sentence, in English. */
  readonly error?: string | undefined
}

export class PanelError extends Error {
  override readonly name = 'PanelError'
  readonly problem: Problem

  constructor(problem: Problem, options?: ErrorOptions) {
    super(problem.error ?? problem.code, options)
    this.problem = problem
  }
}

async function request<Body>(url: string, init: RequestInit): Promise<Body> {
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new PanelError({ code: 'offline' }, { cause })
  })
  const body = await response.json().catch(() => undefined)
  if (response.ok && body !== undefined) return body
  if (typeof body?.code === 'string') throw new PanelError(body)
  // DSH's login or a proxy answered in the bridge's place.
  throw new PanelError({
    code: response.status === 401 ? 'unauthenticated' : 'offline',
    error: `HTTP ${response.status}`,
  })
}

export class Api {
  readonly #workspace: string | undefined

  /** With no workspace, the host picks its default one. */
  constructor(workspace?: string) {
    this.#workspace = workspace
  }

  url(route: keyof Reads | 'events' | 'export' | 'image', query: object = {}): string {
    const present = Object.entries({ ...query, workspace: this.#workspace }).filter(([, value]) => value !== undefined)
    return `${BASE}/${route}?${new URLSearchParams(present as string[][])}`
  }

  get<Route extends keyof Reads>(
    route: Route,
    query: Partial<Reads[Route][0]>,
    signal?: AbortSignal,
  ): Promise<Reads[Route][1]> {
    return request(this.url(route, query), { signal })
  }

  post<Route extends keyof Writes>(route: Route, body: Writes[Route][0]): Promise<Writes[Route][1]> {
    return request(`${BASE}/${route}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...body, workspace: this.#workspace }),
    })
  }
}
