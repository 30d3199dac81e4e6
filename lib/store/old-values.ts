/** Values as the older tools, and PowerShell's `ConvertTo-Json`, spell them. */
import { z } from 'zod'

/** One odd field must not cost the record. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodNullable<Schema>> {
  return schema.nullable().catch(null)
}

export const OldNumber = z.union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())])

const TimeText = z.string().transform((text) => Number(/^(?:\/Date\()?(\d{12,})/.exec(text)?.[1] ?? Date.parse(text)))

/** Epoch milliseconds, from those, from a date, or from Windows PowerShell's `{ "value": "/Date(…)/" }`. */
export const OldTime = z
  .union([z.number(), TimeText, z.object({ value: TimeText }).transform(({ value }) => value)])
  .pipe(z.number().min(0).max(Date.UTC(9999, 0)))
  .transform(Math.round)
