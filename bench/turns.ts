/** A turn through `/send` against the same turn by the bare Codex CLI. */
import { setTimeout as delay } from 'node:timers/promises'
import { execa } from 'execa'
import { CODEX } from '../scripted/codex-home.ts'
import { notesServer } from '../scripted/steps.ts'
import { interleave, ratio, timed } from './measure.ts'
import { MODEL, type Rig, type Row } from './rig.ts'

const ROUNDS = 61
/** A few percent decide the comparison with the native binary, and 61 rounds vary by five either way. */
const CLOSE_ROUNDS = 241
const MCP_ROUNDS = 15
const MCP_START_MS = 2000
/** How long the user types, after `/warm` and before `/send`. It is not timed. */
const TYPING_MS = 500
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
    ratio('The same, against the native binary', send, native, 1.15),
  ]
}

export const live: Row = async (rig) => {
  const { conversationId } = await rig.api.post('send', { message: MESSAGE, engine: 'live' })
  const [started = ''] = (await bareTurn(rig, LAUNCHER)).split('\n')
  const { warm, resume } = await interleave(ROUNDS, {
    warm: timed(() => rig.api.post('send', { message: MESSAGE, conversationId })),
    resume: timed(() => bareTurn(rig, LAUNCHER, 'resume', JSON.parse(started).thread_id)),
  })
  return [ratio('A warm live follow-up, against `codex exec resume`', warm, resume, 0.28)]
}

/** A first turn on Live that was prepared while the user typed, and a cold turn by the native binary. */
async function compareFirstTurns(rig: Rig, rounds: number, typingMs: number): Promise<[number, number]> {
  const { codex } = await rig.api.get('status')
  const send = timed(() => rig.api.post('send', { message: MESSAGE, engine: 'live' }))
  const { warmed, cold } = await interleave(rounds, {
    async warmed() {
      await rig.api.post('warm', { engine: 'live' })
      await delay(typingMs)
      return send()
    },
    cold: timed(() => bareTurn(rig, [codex])),
  })
  return [warmed, cold]
}

export const firstTurn: Row = async (rig) => {
  const times = await compareFirstTurns(rig, ROUNDS, TYPING_MS)
  return [ratio('A first live turn after `/warm`, against a cold native `codex exec`', ...times, 0.7)]
}

export const firstTurnWithMcp: Row = async (rig) => {
  rig.world.configureCodex({ tables: notesServer(MCP_START_MS) })
  const times = await compareFirstTurns(rig, MCP_ROUNDS, MCP_START_MS + TYPING_MS)
  return [ratio('A first live turn after `/warm`, with an MCP server that takes 2 s to start', ...times, 0.25)]
}
