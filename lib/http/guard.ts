/** Who may call the routes. DSH's guard on `/api` does not cover a plugin's routes, so each release is asked in its own way. */
import type { IncomingMessage } from 'node:http'
import { BridgeError } from '../contract/errors.ts'

/** What DSH passes to a route's handler from 0.2.2-rc.3 on, having checked the login itself. */
export interface Peer {
  readonly principal?: { readonly kind: string }
}

export interface Authorities {
  /** DSH's own check, from 0.1.2 to 0.2.2-rc.2. It gives a status to refuse with. */
  readonly rejection: ((request: IncomingMessage) => number | undefined) | undefined
  readonly trustedHosts: readonly string[]
}

const LOOPBACK = /^(localhost|\[::1\]|127(\.\d+){3})$/

/** Throws unless the caller is trusted. */
export function admit(request: IncomingMessage, peer: Peer | undefined, dsh: Authorities): void {
  const refusal = peer ? ownerRule(peer) : dsh.rejection ? dsh.rejection(request) : ownRule(request, dsh)
  if (refusal === 401) {
    const remedy = 'Request the /?token=… address that DSH printed, and send the cookie that it sets.'
    throw new BridgeError('unauthenticated', `DSH wants a login. ${remedy}`)
  }
  if (refusal !== undefined) {
    const remedy = "Call from DSH's own page, or from a script on a host that DSH trusts."
    throw new BridgeError('untrusted', `This caller may not use the bridge. ${remedy}`)
  }
}

function ownerRule({ principal }: Peer): 403 | undefined {
  return principal?.kind === 'owner' ? undefined : 403
}

/** For releases with no check to ask. The Host stops DNS rebinding, and the other two stop pages of other sites. */
function ownRule({ headers }: IncomingMessage, { trustedHosts }: Authorities): 403 | undefined {
  const url = URL.parse(`http://${headers.host ?? ''}`)
  if (url === null || headers['sec-fetch-site'] === 'cross-site') return 403
  const names = [url.host, url.hostname, `${url.hostname}:${url.port || 80}`]
  const trusted = LOOPBACK.test(url.hostname) || trustedHosts.some((host) => names.includes(host.toLowerCase()))
  return trusted && (headers.origin === undefined || URL.parse(headers.origin)?.host === url.host) ? undefined : 403
}
