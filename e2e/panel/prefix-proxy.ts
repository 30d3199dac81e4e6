// Serves a test's DSH under /ui/, as a reverse proxy does for `--public-url`.
import { once } from 'node:events'
import { createServer, type IncomingMessage, request } from 'node:http'
import { type AddressInfo, connect } from 'node:net'

/** This DSH release asks for its own files at the root, so those pass too. `strayPaths` has ours that did so. */
export async function serveUnderPrefix(origin: string) {
  const { hostname: host, port } = new URL(origin)
  const strayPaths: string[] = []
  const strip = ({ url }: IncomingMessage) => {
    if (url.startsWith('/api/codex-bridge')) strayPaths.push(url)
    return url.replace(/^\/ui\//, '/')
  }
  const server = createServer((incoming, response) => {
    const { method, headers } = incoming
    const onward = request({ host, port, path: strip(incoming), method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers)
      answer.pipe(response)
    })
    incoming.pipe(onward).on('error', () => response.destroy())
  })
  server.on('upgrade', (incoming, socket) => {
    const onward = connect(Number(port), host)
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`)
    onward.write(`GET ${strip(incoming)} HTTP/1.1\r\n${headers.join('')}\r\n`)
    socket.on('error', () => onward.destroy()).pipe(onward)
    onward.on('error', () => socket.destroy()).pipe(socket)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/ui/`,
    strayPaths,
    close: () => server.close().closeAllConnections(),
  }
}
