/** What each route does. A route gets its input as sent, and returns the value to answer with. */

import type { z } from 'zod'
import { adopt } from '../bridge/conversations/address.ts'
import { exportConversation } from '../bridge/conversations/export.ts'
import { fork, listThreads, promote } from '../bridge/conversations/handoff.ts'
import { edit, image, list, read, remove } from '../bridge/conversations/records.ts'
import { context, models, status } from '../bridge/inspect/status.ts'
import { approve, cancel, steer } from '../bridge/turn/control.ts'
import { resultOf } from '../bridge/turn/outcome.ts'
import { review } from '../bridge/turn/review.ts'
import type { Run } from '../bridge/turn/run.ts'
import { retry, send } from '../bridge/turn/send.ts'
import type { Workspace } from '../bridge/workspace.ts'
import { BridgeError, ERROR_STATUS } from '../contract/errors.ts'
import * as requests from '../contract/requests.ts'
import type { Accepted, CallResponse } from '../contract/responses.ts'
import { serveScript } from './scripts.ts'

export type Route = (workspace: Workspace, input: unknown) => object | Promise<object>

function route<Schema extends z.ZodType>(
  schema: Schema,
  handle: (workspace: Workspace, request: z.output<Schema>) => object | Promise<object>,
): Route {
  return (workspace, input) => handle(workspace, requests.parseRequest(schema, input))
}

/** The turn belongs to the bridge, not to the connection: a caller that hangs up does not stop it. */
function sending<Schema extends z.ZodType<{ wait: boolean }>>(
  schema: Schema,
  start: (workspace: Workspace, request: z.output<Schema>) => Promise<Run>,
): Route {
  return route(schema, async (workspace, request) => {
    const { conversationId, id: turnId, finished } = await start(workspace, request)
    if (!request.wait) return Response.json({ conversationId, turnId } satisfies Accepted, { status: 202 })
    const result = resultOf(await finished)
    return Response.json(result, { status: result.code ? ERROR_STATUS[result.code] : 200 })
  })
}

function findCall({ bridge }: Workspace, callId: string): CallResponse {
  const run = [...bridge.runs.values()].findLast(({ turn }) => turn.meta.callId === callId)
  if (run) return { workspace: run.workspace.path, conversationId: run.conversationId, turnId: run.id }
  throw new BridgeError('not_found', `No turn of the tool call ${callId} is under way.`)
}

export const GET: Readonly<Record<string, Route>> = {
  list: route(requests.ListRequest, list),
  read: route(requests.ReadRequest, read),
  status,
  models: ({ bridge }) => models(bridge),
  threads: route(requests.ThreadsRequest, listThreads),
  context: route(requests.ContextRequest, context),
  call: route(requests.CallRequest, (workspace, { callId }) => findCall(workspace, callId)),
  export: route(requests.ExportRequest, async (workspace, request) => {
    const { fileName, mediaType, text } = await exportConversation(workspace, request)
    const name = encodeURIComponent(fileName).replaceAll(/['()*]/g, '_')
    const headers = {
      'content-type': `${mediaType}; charset=utf-8`,
      'content-disposition': `attachment; filename*=UTF-8''${name}`,
    }
    return new Response(text, { headers })
  }),
  script: route(requests.ScriptRequest, (_workspace, { name }) => serveScript(name)),
  image: route(requests.ImageRequest, (workspace, { name }) => {
    const { format, bytes } = image(workspace, name)
    return new Response(bytes, { headers: { 'content-type': `image/${format}` } })
  }),
}

export const POST: Readonly<Record<string, Route>> = {
  send: sending(requests.SendRequest, send),
  retry: sending(requests.RetryRequest, retry),
  review: sending(requests.ReviewRequest, review),
  steer: route(requests.SteerRequest, steer),
  approve: route(requests.ApproveRequest, approve),
  cancel: route(requests.ConversationRequest, (workspace, { conversationId }) => cancel(workspace, conversationId)),
  promote: route(requests.AddressRequest, promote),
  fork: route(requests.AddressRequest, fork),
  adopt: route(requests.AdoptRequest, async (workspace, request) => {
    const { id, threadId } = await adopt(workspace, request.threadId)
    return { ok: true, conversationId: id, threadId }
  }),
  rename: route(requests.RenameRequest, (workspace, { conversationId, title }) =>
    edit(workspace, conversationId, { title }),
  ),
  archive: route(requests.ArchiveRequest, (workspace, { conversationId, archived }) =>
    edit(workspace, conversationId, { archived }),
  ),
  delete: route(requests.ConversationRequest, (workspace, { conversationId }) => remove(workspace, conversationId)),
}
