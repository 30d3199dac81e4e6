/** Makes a directory a workspace of a running DSH, by the call that its folder picker makes. */
import { randomUUID } from 'node:crypto'

export async function addWorkspace(origin: string, path: string): Promise<void> {
  const method = 'workspace.create'
  const response = await fetch(`${origin}/api/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload: { path } }),
  })
  const answer = (await response.json()) as { result?: { ok: boolean } }
  if (!answer.result?.ok) throw new Error(`DSH did not add the workspace ${path}: ${JSON.stringify(answer)}`)
}
