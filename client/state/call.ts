/** A call by DSH's agent to one of the bridge's tools, and finding the turn that it started. */
import type { CallResponse } from '../../lib/contract/responses.ts'
import { Api } from './api.ts'

const ASK_AGAIN_MS = 500

export interface ToolCall {
  readonly callId: string
  /** The calling session's directory. */
  readonly cwd: string | undefined
  readonly review: boolean
  /** What was asked, or what is reviewed. */
  readonly message: string
  /** Missing while the call runs. */
  readonly result?: Partial<CallResponse> & {
    /** What the agent read. */
    readonly text: string
    readonly failed: boolean
    /** The turn goes on as a job. */
    readonly background: boolean
  }
}

/**
 * Asks until the host has recorded the call's turn, or the returned function is called. Events cannot tell:
 * the turn may be in a workspace other than the session's.
 */
export function locateCall(callId: string, cwd: string | undefined, found: (place: CallResponse) => void): () => void {
  const search = new AbortController()
  const ask = (): void => {
    if (search.signal.aborted) return
    new Api(cwd).get('call', { callId }, search.signal).then(found, () => setTimeout(ask, ASK_AGAIN_MS))
  }
  ask()
  return () => search.abort()
}
