/** Values as the older tools, and PowerShell's `ConvertTo-Json`, spell them. */
import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'

/** One odd field must not cost the record. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodNullable<Schema>> {
  return schema.nullable().catch(null)
}

export const OldNumber = z.union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())])

const TimeText = z.string().transform((text) => Number(/^(?:\/Date\()?(\d{12,})/.exec(text)?.[1] ?? Date.parse(text)))

/** As milliseconds, a smaller number would be in 1973 or before. */
const EpochTime = z.number().transform((time) => (time < 1e11 ? time * 1000 : time))

/** Epoch milliseconds, from those, from seconds, from a date, or from Windows PowerShell's `{ "value": "/Date(…)/" }`. */
export const OldTime = z
  .union([EpochTime, TimeText, z.object({ value: TimeText }).transform(({ value }) => value)])
  .pipe(z.number().min(0).max(Date.UTC(9999, 0)))
  .transform(Math.round)

/** For a title, which is shown in lists and on terminals. */
export function oneLine(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll(/\p{Cc}+/gu, ' ')
    .trim()
}
