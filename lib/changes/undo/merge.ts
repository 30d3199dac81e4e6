/** The three-way merge of one file. */
import type { Objects } from '../git/objects.ts'
import { hashBlob, isSame, type Version } from '../version.ts'

type Sides = Record<'ours' | 'base' | 'theirs', Version | null>

/** The side that differs from the base. `undefined` when both do, each in its own way. */
function pick<T>(ours: T, base: T, theirs: T): T | undefined {
  if (ours === base || ours === theirs) return theirs
  return theirs === base ? ours : undefined
}

/** Makes in `ours` the change from `base` to `theirs`, and saves the result. `undefined` for a conflict. */
export async function mergeVersions(
  objects: Objects,
  { ours, base, theirs }: Sides,
): Promise<Version | null | undefined> {
  if (isSame(ours, base) || isSame(ours, theirs)) return theirs
  if (isSame(base, theirs)) return ours
  if (ours?.kind !== 'file' || base?.kind !== 'file' || theirs?.kind !== 'file') return undefined
  if (ours.oid === null || base.oid === null || theirs.oid === null) return undefined
  const mode = pick(ours.mode, base.mode, theirs.mode) ?? ours.mode
  const oid = pick(ours.oid, base.oid, theirs.oid)
  if (oid !== undefined) return { ...(oid === ours.oid ? ours : theirs), mode }
  const blobs = await objects.read([ours, base, theirs])
  const [a, b, c] = [ours.oid, base.oid, theirs.oid].map((id) => blobs.get(id))
  const merged = a && b && c && (await objects.merge(a, b, c))
  if (merged === undefined) return undefined
  await objects.write([merged])
  return { kind: 'file', mode, size: merged.length, oid: hashBlob(merged) }
}
