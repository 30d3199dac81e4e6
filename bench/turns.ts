/** A turn through `/send` against the same turn by the bare Codex CLI. */
import { execa } from 'execa'
import { CODEX } from '../scripted/codex-home.ts'
import { interleave, ratio, timed } from './measure.ts'
import { MODEL, type Rig, type Row } from './rig.ts'

const ROUNDS = 61
/** A few percent decide the comparison with the native binary, and 61 rounds vary by five either way. */
const CLOSE_ROUNDS = 241
const MESSAGE = 'Say hello.'
/** What the `codex` that npm installs runs. */
const LAUNCHER = [process.execPath, CODEX]

async function bareTurn({ world }: Rig, [program = '', ...launcher]: string[], ...resume: string[]): Promise<string> {
  const args = [...launcher, 'exec', '--json', '--skip-git-repo-check', '--model', MODEL, ...resume, '-']
  const { stdout } = await execa(program, args, {
    cwd: world.workspace,
    env: world.env,
    extendEnv: false,
    input: MESSAGE,
  })
  return stdout
}

export const turn: Row = async (rig) => {
  const { codex } = await rig.api.get('status')
  const { send, npm, native } = await interleave(CLOSE_ROUNDS, {
    send: timed(() => rig.api.post('send', { message: MESSAGE })),
    npm: timed(() => bareTurn(rig, LAUNCHER)),
    native: timed(() => bareTurn(rig, [codex])),
  })
  return [
    ratio('A turn through `/send`, against `codex exec` as npm installs it', send, npm, 0.9),
    ratio('The same, against the native binary', send, native, 1.1),
  ]
}

export const live: Row = async (rig) => {
  const { conversationId } = await rig.api.post('send', { message: MESSAGE, engine: 'live' })
  const [started = ''] = (await bareTurn(rig, LAUNCHER)).split('\n')
  const { warm, resume } = await interleave(ROUNDS, {
    warm: timed(() => rig.api.post('send', { message: MESSAGE, conversationId })),
    resume: timed(() => bareTurn(rig, LAUNCHER, 'resume', JSON.parse(started).thread_id)),
  })
  return [ratio('A warm live follow-up, against `codex exec resume`', warm, resume, 0.45)]
}
