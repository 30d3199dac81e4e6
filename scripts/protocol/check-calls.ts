/** Checks each request that we send to app-server, and the part of its answer that we read. Nothing here runs. */
import type { ClientRequest, InitializeResponse, v2 } from '../../.local/protocol/index.ts'
import type { Method, Params, ResultSchema } from '../../lib/codex/app-server/client.ts'
import type { CheckRead, CheckSent, NoFault } from './compare.ts'

/** Codex's types do not say which answer belongs to which request. */
interface Responses {
  initialize: InitializeResponse
  'config/read': v2.ConfigReadResponse
  'account/read': v2.GetAccountResponse

  'thread/start': v2.ThreadStartResponse
  'thread/resume': v2.ThreadResumeResponse
  'thread/fork': v2.ThreadForkResponse
  'thread/name/set': v2.ThreadSetNameResponse
  'thread/goal/get': v2.ThreadGoalGetResponse
  'thread/goal/set': v2.ThreadGoalSetResponse
  'thread/compact/start': v2.ThreadCompactStartResponse
  'thread/read': v2.ThreadReadResponse
  'thread/list': v2.ThreadListResponse
  'thread/turns/list': v2.ThreadTurnsListResponse

  'turn/start': v2.TurnStartResponse
  'turn/steer': v2.TurnSteerResponse
  'turn/interrupt': v2.TurnInterruptResponse
}

type Faults = {
  [Name in Method]:
    | CheckSent<Params<Name>, Extract<ClientRequest, { method: Name }>['params'], Name>
    | CheckRead<ResultSchema<Name>, Responses[Name], Name>
}

export type Calls = NoFault<Faults[Method]>
