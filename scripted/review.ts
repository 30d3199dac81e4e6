// A review's answer, in the form that Codex asks of the model.
import { say } from './model.ts'

export interface ScriptedFinding {
  readonly title: string
  /** Absolute. */
  readonly file: string
  readonly priority?: number
  readonly lines?: readonly [number, number]
  readonly body?: string
}

export const sayReview = (...findings: ScriptedFinding[]) =>
  say(
    JSON.stringify({
      findings: findings.map(
        ({ title, file, priority, lines: [start, end] = [1, 1], body = 'It gives a wrong result.' }) => ({
          title: priority === undefined ? title : `[P${priority}] ${title}`,
          body,
          confidence_score: 0.9,
          priority,
          code_location: { absolute_file_path: file, line_range: { start, end } },
        }),
      ),
      overall_correctness: findings.length > 0 ? 'patch is incorrect' : 'patch is correct',
      overall_explanation: findings.length > 0 ? 'The change has faults.' : 'The change is sound.',
      overall_confidence_score: 0.8,
    }),
  )
