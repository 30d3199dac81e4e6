/** Types that compare one of our types with one of Codex's. Each gives `never`, or a text that names the fault. */
import type { z } from 'zod'

/** Fails to compile, with the fault in its message, unless `Fault` is `never`. */
export type NoFault<Fault extends never> = Fault

/** Codex accepts what we send, and knows each of its fields. */
export type CheckSent<Ours, Theirs, Name extends string> =
  ([Ours] extends [Theirs] ? never : `${Name}: Codex does not accept what we send`) | UnknownFields<Ours, Theirs, Name>

/** Our schema accepts what Codex sends, and Codex has each field that the schema reads. */
export type CheckRead<Schema extends z.ZodType, Theirs, Name extends string> = CheckInput<z.input<Schema>, Theirs, Name>

export type CheckInput<Ours, Theirs, Name extends string> = [Theirs] extends [never]
  ? `${Name}: Codex does not have this`
  : ([Theirs] extends [Ours] ? never : `${Name}: we cannot read what Codex sends`) | UnknownFields<Ours, Theirs, Name>

/** The same for each member of a union, against Codex's member with the same `type`. */
export type CheckKinds<Ours, Theirs, Name extends string> = Ours extends { type: infer Kind extends string }
  ? CheckInput<Ours, Extract<Theirs, { type: Kind }>, `${Name} ${Kind}`>
  : never

type FieldNames<Union> = Union extends unknown ? keyof Union : never
type FieldType<Union, Field> = Union extends unknown ? (Field extends keyof Union ? Union[Field] : never) : never
type MaxDepth = 8

/** An optional field that Codex renames is still assignable, so the names are compared too. */
type UnknownFields<Ours, Theirs, Path extends string, Depth extends 0[] = []> = Depth['length'] extends MaxDepth
  ? never
  : Ours extends readonly (infer Element)[]
    ? UnknownFields<Element, Extract<Theirs, readonly unknown[]>[number], Path, [...Depth, 0]>
    : Ours extends object
      ? string extends keyof Ours
        ? never
        : {
            [Field in keyof Ours & string]: Field extends FieldNames<Theirs>
              ? UnknownFields<Ours[Field], FieldType<Theirs, Field>, `${Path}.${Field}`, [...Depth, 0]>
              : `${Path}.${Field}: Codex has no such field`
          }[keyof Ours & string]
      : never
