/** The native handler of every route: guard, method, body, workspace, and errors as JSON. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { Workspace } from '../bridge/workspace.ts'
import { BridgeError, ERROR_STATUS, messageOf } from '../contract/errors.ts'
import { LIMITS } from '../contract/limits.ts'
import { parseRequest, WorkspaceRequest } from '../contract/requests.ts'
import { streamEvents } from './events.ts'
import { type Authorities, admit, type Peer } from './guard.ts'
import { GET, POST, type Route } from './routes.ts'

export const ROUTE_PREFIX = '/api/codex-bridge'

/** The charset is for Windows PowerShell, which reads JSON without one as Latin-1. */
const JSON_TYPE = 'application/json; charset=utf-8'

export interface Surroundings {
  /** The workspace that a request names, or the default one. */
  workspace(directory: string | undefined): Promise<Workspace>
  authorities(): Authorities
  readonly closing: AbortSignal
}

export type Handler = (request: IncomingMessage, response: ServerResponse, peer?: Peer) => Promise<void>

export function createHandler(surroundings: Surroundings): Handler {
  // The process is DSH's, so its globals stay as they are.
  const listener = getRequestListener(createApp(surroundings).fetch, { overrideGlobalObjects: false })
  return async (request, response, peer) => {
    try {
      admit(request, peer, surroundings.authorities())
    } catch (cause) {
      const error = BridgeError.from(cause)
      response.writeHead(ERROR_STATUS[error.code], { 'content-type': JSON_TYPE }).end(JSON.stringify(error))
      return
    }
    await listener(request, response)
  }
}

function createApp(surroundings: Surroundings): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>().basePath(ROUTE_PREFIX)
  const workspaceOf = (input: unknown): Promise<Workspace> =>
    surroundings.workspace(parseRequest(WorkspaceRequest, input).workspace)
  const serve = async (route: Route, input: unknown): Promise<Response> => {
    const answer = await route(await workspaceOf(input), input)
    return finish(answer instanceof Response ? answer : Response.json(answer))
  }
  const limit = bodyLimit({
    maxSize: LIMITS.bodyBytes,
    onError: () => {
      throw new BridgeError('too_large', `The request is over ${LIMITS.bodyBytes / 2 ** 20} MB. Send less at once.`)
    },
  })

  app.get('/events', async (c, next) => {
    // Hono hands HEAD to the GET route, where it would wait for a stream that has no end.
    if (c.req.method === 'HEAD') return next()
    streamEvents(await workspaceOf(c.req.query()), c.env.outgoing, surroundings.closing)
    return RESPONSE_ALREADY_SENT
  })
  for (const [name, route] of Object.entries(GET)) app.get(`/${name}`, (c) => serve(route, c.req.query()))
  for (const [name, route] of Object.entries(POST))
    app.post(`/${name}`, limit, async (c) => serve(route, await bodyOf(c)))
  for (const [method, names] of Object.entries({ GET: ['events', ...Object.keys(GET)], POST: Object.keys(POST) })) {
    const refuse = (c: Context): Response =>
      refusal(new BridgeError('method_not_allowed', `${c.req.path} takes ${method} only.`), { allow: method })
    for (const name of names) app.all(`/${name}`, refuse)
  }
  app.notFound((c) => refusal(new BridgeError('not_found', `There is no route ${c.req.path}. Check its spelling.`)))
  app.onError((error) => refusal(BridgeError.from(error)))
  return app
}

/** Insisting on JSON also makes a browser ask before it sends another site's request. */
async function bodyOf(c: Context): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(c.req.header('content-type') ?? '')) {
    throw new BridgeError('not_json', 'The body must be JSON. Send it with "Content-Type: application/json".')
  }
  let body: unknown
  try {
    body = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await c.req.arrayBuffer()))
  } catch (cause) {
    throw new BridgeError('invalid', `The body is not JSON in UTF-8 (${messageOf(cause)}).`, { cause })
  }
  const workspace = c.req.query('workspace')
  const own = parseRequest(WorkspaceRequest, body).workspace
  return { ...(body as object), workspace: own ?? workspace }
}

function refusal(error: BridgeError, headers: Record<string, string> = {}): Response {
  return finish(Response.json(error, { status: ERROR_STATUS[error.code], headers }))
}

function finish(response: Response): Response {
  const { headers } = response
  if (headers.get('content-type') === 'application/json') headers.set('content-type', JSON_TYPE)
  headers.set('cache-control', 'no-store')
  headers.set('x-content-type-options', 'nosniff')
  return response
}
