/** Serves the parts of the panel that load on demand. DSH itself serves only a plugin's first bundle. */
import { readFile } from 'node:fs/promises'
import { BridgeError } from '../contract/errors.ts'

export async function serveScript(name: string): Promise<Response> {
  const code = await readFile(new URL(`../../dist/lazy/${name}.js`, import.meta.url), 'utf8').catch((cause) => {
    throw new BridgeError('not_found', `The panel has no script "${name}". Reload the page.`, { cause })
  })
  return new Response(code, { headers: { 'content-type': 'text/javascript; charset=utf-8' } })
}
