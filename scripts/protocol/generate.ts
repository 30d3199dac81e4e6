/** Has the pinned Codex write the types of its app-server protocol into `.local/protocol/`, for `check.ts`. */
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { CODEX, ROOT } from '../../scripted/codex-home.ts'
import { createWorld } from '../../scripted/world.ts'

const directory = join(ROOT, '.local', 'protocol')
const world = await createWorld()
try {
  rmSync(directory, { recursive: true, force: true })
  const args = [CODEX, 'app-server', 'generate-ts', '--experimental', '--out', directory]
  await execa(process.execPath, args, { env: world.env, extendEnv: false })
} finally {
  await world.close()
}
