/** An MCP server can ask the user to fill in a form. Each field of it becomes a question. */
import { z } from 'zod'
import type { Answers, Question } from '../../contract/items.ts'

const Field = z.object({
  type: z.enum(['string', 'number', 'integer', 'boolean']),
  title: z.string().optional(),
  description: z.string().optional(),
  enum: z.array(z.string()).optional(),
  oneOf: z.array(z.object({ const: z.string(), title: z.string() })).optional(),
})

export const Form = z.object({ properties: z.record(z.string(), Field) })
export type Form = z.infer<typeof Form>

/** The id of the one question that stands for a form with no fields. */
const CONFIRM = 'confirm'
const YES = 'Yes'
const toOption = (label: string, description = ''): Question['options'][number] => ({ label, description })
const YES_OR_NO = [toOption(YES), toOption('No')]

export function buildQuestions(server: string, message: string, { properties }: Form): Question[] {
  const questions = Object.entries(properties).map(([id, field], index): Question => {
    const label = [field.title ?? id, field.description].filter(Boolean).join(': ')
    const choices = field.oneOf?.map((one) => toOption(one.const, one.title)) ?? field.enum?.map((one) => toOption(one))
    const options = field.type === 'boolean' ? YES_OR_NO : (choices ?? [])
    return { id, header: server, question: index === 0 ? `${message}\n${label}` : label, options, secret: false }
  })
  const confirmation = { id: CONFIRM, header: server, question: message, options: YES_OR_NO, secret: false }
  return questions.length > 0 ? questions : [confirmation]
}

/** The values for the server, each of its field's type. `undefined` when the user said no. */
export function fillForm(
  { properties }: Form,
  answers: Answers,
): Record<string, string | number | boolean> | undefined {
  const fields = Object.entries(properties)
  if (fields.length === 0) return answers[CONFIRM] === YES ? {} : undefined
  const values = fields.flatMap(([id, { type }]): [string, string | number | boolean][] => {
    const answer = answers[id]
    if (!answer) return []
    if (type === 'boolean') return [[id, answer === YES]]
    // Text that is no number goes to the server as typed, and the server says what is wrong with it.
    return [[id, type === 'string' || Number.isNaN(Number(answer)) ? answer : Number(answer)]]
  })
  return Object.fromEntries(values)
}
