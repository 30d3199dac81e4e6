// A JSON-in, server-sent-events-out server on loopback, shared by the two scripted models.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export async function serveLoopback<Body>(
  handle: (body: Body, request: IncomingMessage, response: ServerResponse) => unknown,
) {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(404).end()
    const body = await text(request).catch(() => undefined)
    // `codex doctor` posts nothing, to see whether the route is there.
    if (body === '') response.writeHead(400).end()
    else if (body !== undefined) await handle(JSON.parse(body), request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}
