/** Turns what Codex says about a failure into an error that names the cause and the remedy. */
import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { BridgeError } from '../contract/errors.ts'
import { tryJson } from '../system/json.ts'
import { head } from '../system/text.ts'

const MAX_SENTENCE_CHARS = 2000

const ProviderError = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
  z.object({ message: z.string() }).transform(({ message }) => message),
])

export const LOGIN_REMEDY = 'Run `codex login` in a terminal.'

/** Codex passes the provider's JSON on as a string. */
export function innerSentence(message: string): string {
  const start = message.indexOf('{')
  const end = message.lastIndexOf('}') + 1
  const inner = tryJson(ProviderError, message.slice(start, end))
  return head(inner ? message.slice(0, start) + inner + message.slice(end) : message, MAX_SENTENCE_CHARS).trim()
}

/** The part of stderr that tells why Codex ended: from its last `Error:` if it has one, and with no backtrace. */
export function causeInStderr(stderr: string): string {
  const text = stripVTControlCharacters(stderr).replace(/\n\s*stack backtrace:[\s\S]*/i, '')
  const lines = text.split('\n').filter((line) => line.trim() !== '' && !/^WARNING:|^Reading .* stdin/.test(line))
  const start = lines.findLastIndex((line) => /^error\b/i.test(line))
  return lines
    .slice(start === -1 ? -3 : start)
    .map((line) => line.trim())
    .join(' ')
    .replace(/^error:\s*/i, '')
}

/** `codexErrorInfo` is app-server's name for the kind of failure. `exec` gives only the text. */
export function codexFailure(message: string, codexErrorInfo?: unknown): BridgeError {
  const cause = innerSentence(message)
  if (codexErrorInfo === 'usageLimitExceeded' || /hit your usage limit/i.test(cause)) {
    const remedy = 'Wait for the limit to end, or choose another model.'
    return new BridgeError('codex_failed', `Codex failed: ${cause} ${remedy}`, { reason: 'usage_limit' })
  }
  if (codexErrorInfo === 'contextWindowExceeded' || /ran out of room in the model's context/i.test(cause)) {
    const remedy = 'Compact the conversation, or start a new one.'
    return new BridgeError('codex_failed', `Codex failed: ${cause} ${remedy}`, { reason: 'context_full' })
  }
  if (/already has an active writer/.test(cause)) {
    const remedy = 'Close it there (the Codex App holds a thread until it quits), or fork the conversation.'
    return new BridgeError('thread_held', `Another Codex has this thread open. ${remedy}`)
  }
  const provider = /(?:uses model provider “|model provider from `)([^”`]+)/.exec(cause)?.[1]
  if (provider !== undefined) {
    const remedy = 'Switch Codex back to it, or fork the conversation to send its history to the current provider.'
    return new BridgeError('provider_changed', `This thread began on the model provider "${provider}". ${remedy}`)
  }
  if (/\bis archived\b/.test(cause))
    return new BridgeError('thread_archived', `Codex has archived this thread: ${cause}`)
  if (/invalid cursor/i.test(cause))
    return new BridgeError('invalid', '"cursor" is not valid. Pass "nextCursor" back unchanged.')
  if (/no rollout found|thread not (loaded|found)/.test(cause)) {
    return new BridgeError('thread_gone', `Codex no longer has this thread (${cause}). Start a new chat.`)
  }
  if (/\b401 Unauthorized|not logged in|(log|sign) in again/i.test(cause)) {
    const remedy = `${LOGIN_REMEDY} With a provider of your own, check its key.`
    return new BridgeError('logged_out', `Codex's login was refused (${cause}). ${remedy}`)
  }
  return new BridgeError('codex_failed', `Codex failed: ${cause}`)
}
