/** Puts into words what an approval grants beyond the turn's sandbox. */
import { z } from 'zod'

const paths = z.array(z.string()).nullable().default(null)
const subpath = z.string().nullable().default(null)

const Place = z.discriminatedUnion('type', [
  z.object({ type: z.literal('path'), path: z.string() }),
  z.object({ type: z.literal('glob_pattern'), pattern: z.string() }),
  z.object({
    type: z.literal('special'),
    value: z.discriminatedUnion('kind', [
      z.object({ kind: z.enum(['root', 'minimal', 'tmpdir', 'slash_tmp']) }),
      z.object({ kind: z.literal('project_roots'), subpath }),
      z.object({ kind: z.literal('unknown'), path: z.string(), subpath }),
    ]),
  }),
])

/** Strict, because a permission that is not understood here could not be shown. */
export const Permissions = z.strictObject({
  network: z.strictObject({ enabled: z.boolean().nullable().default(null) }).nullish(),
  fileSystem: z
    .strictObject({
      read: paths,
      write: paths,
      globScanMaxDepth: z.number().optional(),
      entries: z.array(z.object({ path: Place, access: z.enum(['read', 'write', 'deny']) })).optional(),
    })
    .nullish(),
})
export type Permissions = z.infer<typeof Permissions>

const SPECIAL_PLACES = {
  root: 'every file on this machine',
  minimal: "the system's own files",
  tmpdir: 'the temporary directory',
  slash_tmp: '/tmp',
  project_roots: 'the workspace',
}

/** One line for each, such as `network` or `write /etc/hosts`. */
export function describePermissions({ network, fileSystem }: Permissions): string[] {
  const lines = [
    ...(network?.enabled ? ['network'] : []),
    ...(fileSystem?.read ?? []).map((path) => `read ${path}`),
    ...(fileSystem?.write ?? []).map((path) => `write ${path}`),
    ...(fileSystem?.entries ?? []).map(({ access, path }) => `${access} ${describePlace(path)}`),
  ]
  return [...new Set(lines)]
}

function describePlace(place: z.infer<typeof Place>): string {
  if (place.type === 'path') return place.path
  if (place.type === 'glob_pattern') return place.pattern
  const { value } = place
  const name = value.kind === 'unknown' ? value.path : SPECIAL_PLACES[value.kind]
  return 'subpath' in value && value.subpath ? `${value.subpath} in ${name}` : name
}
