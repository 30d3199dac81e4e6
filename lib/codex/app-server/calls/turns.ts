/** The requests that start, steer and interrupt a turn. */
import { z } from 'zod'
import { Ignored, type Json, sends } from './call.ts'

export type UserInput = { type: 'text'; text: string; text_elements: never[] } | { type: 'localImage'; path: string }

export type SandboxPolicy =
  | { type: 'readOnly'; networkAccess: boolean }
  | {
      type: 'workspaceWrite'
      writableRoots: string[]
      networkAccess: boolean
      excludeTmpdirEnvVar: boolean
      excludeSlashTmp: boolean
    }
  | { type: 'dangerFullAccess' }

export interface TurnParams {
  threadId: string
  input: UserInput[]
  cwd: string
  model: string | null
  effort: string | null
  summary?: 'auto' | 'concise' | 'detailed' | 'none' | null
  /** `null` is the standard speed. Left out, the thread keeps its tier. */
  serviceTier?: string | null
  /** It wins over `model` and `effort`. Left out, the thread keeps its mode. */
  collaborationMode?: {
    mode: 'default' | 'plan'
    settings: { model: string; reasoning_effort: string | null; developer_instructions: null }
  }
  /** One of these two. */
  sandboxPolicy?: SandboxPolicy
  permissions?: string
  approvalPolicy: 'on-request' | 'never'
  approvalsReviewer: 'user'
  outputSchema?: Json
}

export const TURN_CALLS = {
  'turn/start': sends<TurnParams>().reads(z.object({ turn: z.object({ id: z.string() }) })),
  'turn/steer': sends<{ threadId: string; expectedTurnId: string; input: UserInput[] }>().reads(Ignored),
  'turn/interrupt': sends<{ threadId: string; turnId: string }>().reads(Ignored),
}
