/** How a request to app-server is declared. `scripts/protocol/check.ts` checks each one against Codex's own types. */
import { z } from 'zod'

export interface Call<Params = unknown, Result extends z.ZodType = z.ZodType> {
  /** Never set. It only carries the type of what we send. */
  readonly params?: Params
  /** The part of the answer that we read. */
  readonly result: Result
}

export function sends<Params>(): { reads<Result extends z.ZodType>(result: Result): Call<Params, Result> } {
  return { reads: (result) => ({ result }) }
}

/** For an answer that we do not read. */
export const Ignored = z.unknown()

export type Json = string | number | boolean | null | Json[] | { [key in string]?: Json }
