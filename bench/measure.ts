/** Takes measurements, and words them as figures against a target. */
import { setTimeout as delay } from 'node:timers/promises'

export const WARM_UP_ROUNDS = 2
/** What one side leaves running in the background must not be charged to the next. */
const SETTLE_MS = 50

export interface Figure {
  readonly work: string
  readonly value: number
  readonly atMost: number
  readonly unit: '×' | 'ms' | 'MB' | ''
  readonly detail: string
}

/** Does the work once, and returns how many milliseconds it took. */
export type Sample = () => Promise<number>

export const timed =
  (work: () => Promise<unknown>): Sample =>
  async () => {
    const start = performance.now()
    await work()
    return performance.now() - start
  }

export function percentile(values: readonly number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1] ?? Number.NaN
}

/** Each side's median. Every round runs each side once, and a different side goes first each time. */
export async function interleave<Side extends string>(
  rounds: number,
  sides: Record<Side, Sample>,
): Promise<Record<Side, number>> {
  const runs = Object.entries<Sample>(sides).map(([name, sample]) => ({ name, sample, times: [] as number[] }))
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    const first = round % runs.length
    for (const { sample, times } of [...runs.slice(first), ...runs.slice(0, first)]) {
      await delay(SETTLE_MS)
      times.push(await sample())
    }
  }
  const medians = runs.map(({ name, times }) => [name, percentile(times.slice(WARM_UP_ROUNDS), 0.5)])
  return Object.fromEntries(medians)
}

export const ms = (value: number): string => `${value.toFixed(value < 100 ? 1 : 0)} ms`

export function ratio(work: string, ours: number, theirs: number, atMost: number): Figure {
  return { work, value: ours / theirs, atMost, unit: '×', detail: `${ms(ours)} against ${ms(theirs)}` }
}

export const holds = ({ value, atMost }: Figure): boolean => value <= atMost

/** A row of a Markdown table. */
export function lineOf(figure: Figure): string {
  const amount = (value: number): string =>
    figure.unit === '×' ? value.toFixed(2) : `${value.toFixed(0)} ${figure.unit}`.trim()
  const verdict = holds(figure) ? 'holds' : 'MISSED'
  return `| ${[figure.work, amount(figure.value), amount(figure.atMost), verdict, figure.detail].join(' | ')} |`
}
