/** Serves a workspace's feed as server-sent events. */
import type { ServerResponse } from 'node:http'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import type { Needs } from '../bridge/workspace.ts'

const KEEP_ALIVE_MS = 15_000
/** A subscriber this far behind is dropped. It can connect again and read what it missed. */
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024

/** The stream ends when the bridge closes, so that subscribers connect to whatever serves the routes next. */
export function streamEvents(
  { subscribe, closing, approvers }: Needs<'subscribe' | 'closing' | 'approvers'>,
  browserId: string | undefined,
  response: ServerResponse,
): Response {
  const write = (text: string): void => {
    if (response.writableLength > MAX_BACKLOG_BYTES) response.destroy()
    else if (!response.writableEnded) response.write(text)
  }
  if (response.closed) return RESPONSE_ALREADY_SENT
  response.writeHead(200, {
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-store, no-transform',
    'x-accel-buffering': 'no',
  })
  write(': connected\n\n')
  const unsubscribe = subscribe((event) => write(`data: ${JSON.stringify(event)}\n\n`))
  const disconnect = browserId === undefined ? undefined : approvers.connect(browserId)
  const timer = setInterval(() => write(': alive\n\n'), KEEP_ALIVE_MS)
  const end = (): void => void response.end()
  closing.addEventListener('abort', end)
  response.on('close', () => {
    unsubscribe()
    disconnect?.()
    clearInterval(timer)
    closing.removeEventListener('abort', end)
  })
  if (closing.aborted) end()
  return RESPONSE_ALREADY_SENT
}
