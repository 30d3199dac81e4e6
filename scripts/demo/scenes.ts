/** What the demo's two scripted models say and do, in the language of the message. */
import { setTimeout as delay } from 'node:timers/promises'
import { call, type ToolCall } from '../../scripted/agent.ts'
import {
  addFile,
  escalate,
  type ModelRequest,
  plan,
  run,
  type Step,
  say,
  think,
  together,
} from '../../scripted/model.ts'
import { sayReview } from '../../scripted/review.ts'
import { type Lines, linesFor } from './lines.ts'

const PIECE = /[\s\S]{1,12}/gu
const PIECE_MS = 15
const COUNT_TO = 60

/** Streams a reply at about the pace of a quick model. */
const reply = (lines: Lines, text: string): Step =>
  say(`${lines.demo}\n\n`, ...(text.match(PIECE) ?? []).flatMap((piece) => [piece, () => delay(PIECE_MS)]))

/** Codex's answers to the tool calls made since the user last spoke. */
function toolOutputs({ body }: ModelRequest): string[] {
  const input: { role?: string; type?: string; output?: unknown }[] = body.input
  return input
    .slice(input.findLastIndex(({ role }) => role === 'user'))
    .filter(({ type }) => type?.endsWith('_output'))
    .map(({ output }) => JSON.stringify(output))
}

/** One step for each request of the turn. */
function sceneFor(request: ModelRequest, lastOutput: string): Step[] {
  const lines = linesFor(request.prompt)
  const begins = (words: RegExp): boolean => words.test(request.prompt.trim())
  if (begins(/^(edit\b|修改)/i)) {
    const file = `notes/note-${Date.now().toString(36)}.md`
    const [look, write] = lines.plan
    return [
      plan({ [look]: 'in_progress', [write]: 'pending' }),
      run('ls'),
      addFile(file, lines.note),
      ...(/reject|denied|read-only/i.test(lastOutput)
        ? [reply(lines, lines.refused)]
        : [plan({ [look]: 'completed', [write]: 'completed' }), reply(lines, lines.edited)]),
    ]
  }
  if (begins(/^(approve\b|审批)/i)) {
    return [
      escalate('git --version', lines.justification),
      reply(lines, lines.approval(/git version/.test(lastOutput))),
    ]
  }
  if (begins(/^(count\b|数数)/i)) {
    const numbers = Array.from({ length: COUNT_TO }, (_, at) => [`${at + 1} `, () => delay(300, 0, { ref: false })])
    return [say(`${lines.demo}\n\n`, ...numbers.flat())]
  }
  if (begins(/^Review (the|commit) /)) return [sayReview({ ...lines.finding, file: 'README.md', priority: 2 })]
  const shared = /<material-[\s\S]*/.exec(request.prompt)?.[0]
  if (shared?.includes(lines.guess)) return [reply(lines, lines.opinion(shared.length))]
  if (request.history.length > 1) return [reply(lines, lines.heard(request))]
  return [together(think(lines.thought), run('ls')), reply(lines, `${lines.heard(request)}\n\n${lines.tour}`)]
}

export const playGpt: Step = (output) => {
  const outputs = toolOutputs(output.request)
  const scene = sceneFor(output.request, outputs.at(-1) ?? '')
  return scene[Math.min(outputs.length, scene.length - 1)]?.(output)
}

/** DSH's agent guesses at a question, and takes what GPT sends it. It passes any other task to Codex. */
export function playAgent(task: string, results: string[]): ToolCall | string {
  if (task.includes('GPT (OpenAI Codex)')) return linesFor(task).accepted
  if (/^(why\b|为什么)/i.test(task.trim())) return linesFor(task).guess
  const result = results.at(-1)
  return result === undefined ? call('codex_gpt', { message: task }) : linesFor(task).relayed(result)
}
