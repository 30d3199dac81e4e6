/** Who sends a turn, beyond what their request says. */
import type { Ask } from '../../contract/items.ts'
import type { Sandbox } from '../../contract/settings.ts'

export interface Caller {
  /** The calling DSH session's mode. */
  readonly ceiling?: Sandbox
  /** The mode of a new conversation when neither the request nor the config names one. */
  readonly sandbox?: Sandbox
  /** Cancels the turn. */
  readonly signal?: AbortSignal
  /** The DSH tool call. */
  readonly callId?: string
  /** Whether the caller is still blocked until the turn ends. Without it, nobody is. */
  isWaiting?(): boolean
  /** Asks the user in the caller's own way. `unattended` means that it could not ask. `signal` takes the question back. */
  askForApproval?(ask: Ask, signal: AbortSignal): Promise<'allowed' | 'denied' | 'unattended'>
}
