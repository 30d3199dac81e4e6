/** Checks the notifications, items and requests that we read from app-server, and our answers. Nothing here runs. */
import type { z } from 'zod'
import type { ServerNotification, ServerRequest, v2 } from '../../.local/protocol/index.ts'
import type { ANSWERS, AskRequest } from '../../lib/codex/live/asks.ts'
import type { Notification } from '../../lib/codex/live/events.ts'
import type { ThreadItem } from '../../lib/codex/threads/items.ts'
import type { CheckInput, CheckKinds, CheckSent, NoFault } from './compare.ts'

/** Our schemas read a message's `method` and its `params` as one object. */
type CheckMessages<Ours, Theirs extends { method: string; params: unknown }> = Ours extends { method: infer Methods }
  ? Methods extends string
    ? CheckInput<Omit<Ours, 'method'>, Extract<Theirs, { method: Methods }>['params'], Methods>
    : never
  : never

interface Responses {
  'item/commandExecution/requestApproval': v2.CommandExecutionRequestApprovalResponse
  'item/fileChange/requestApproval': v2.FileChangeRequestApprovalResponse
  'item/tool/requestUserInput': v2.ToolRequestUserInputResponse
  'item/permissions/requestApproval': v2.PermissionsRequestApprovalResponse
  'mcpServer/elicitation/request': v2.McpServerElicitationRequestResponse
}

type AnswerFaults = {
  [Name in keyof typeof ANSWERS]: CheckSent<ReturnType<(typeof ANSWERS)[Name]>, Responses[Name], Name>
}

export type Notifications = NoFault<CheckMessages<z.input<typeof Notification>, ServerNotification>>
export type Items = NoFault<CheckKinds<z.input<typeof ThreadItem>, v2.ThreadItem, 'item'>>
export type Requests = NoFault<CheckMessages<z.input<typeof AskRequest>, ServerRequest>>
export type Answers = NoFault<AnswerFaults[keyof typeof ANSWERS]>
