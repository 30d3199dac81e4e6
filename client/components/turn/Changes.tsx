/** Changed files, each opening onto its diff where one is known. */
import type { FileChange } from '../../../lib/contract/items.ts'
import { t } from '../../locales/translate.ts'
import { Fold, Verbatim } from '../ui/Fold.tsx'
import { Tone } from '../ui/Tone.tsx'
import css from './Changes.module.css'
import { withHiddenShown } from './display.ts'

const LINE_CLASSES: Record<string, string | undefined> = { '+': css.added, '-': css.removed, '@': css.hunk }

function Diff({ diff }: { readonly diff: string }) {
  return (
    <Verbatim>
      <span class={css.lines}>
        {diff
          .replace(/\r?\n$/, '')
          .split(/\r?\n/)
          .map((line, index) => (
            <span key={index} class={LINE_CLASSES[line.charAt(0)]}>
              {`${withHiddenShown(line)}\n`}
            </span>
          ))}
      </span>
    </Verbatim>
  )
}

function Tally({ changes }: { readonly changes: readonly FileChange[] }) {
  const count = (mark: RegExp): number => changes.reduce((sum, { diff }) => sum + (diff?.match(mark)?.length ?? 0), 0)
  const [added, removed] = [count(/^\+/gm), count(/^-/gm)]
  return (
    <>
      {added > 0 && <Tone of="success">+{added}</Tone>}
      {removed > 0 && <Tone of="danger">−{removed}</Tone>}
    </>
  )
}

interface Props {
  readonly changes: readonly FileChange[]
  /** Why the changes did not land. */
  readonly outcome?: string | undefined
  readonly startOpen?: boolean
}

export function Changes({ changes, outcome, startOpen }: Props) {
  return changes.map((change) => {
    const name = withHiddenShown(change.movedTo ? `${change.path} → ${change.movedTo}` : change.path)
    const label = (
      <>
        {t(`change.${change.kind}`)} <code class={css.path}>{name}</code>
      </>
    )
    const aside = outcome ? <Tone of="danger">{outcome}</Tone> : <Tally changes={[change]} />
    return (
      <Fold key={change.path} icon="file" label={label} aside={aside} startOpen={startOpen}>
        {change.diff && <Diff diff={change.diff} />}
      </Fold>
    )
  })
}

/** All that a turn changed. */
export function TurnDiff({ files }: { readonly files: readonly FileChange[] }) {
  const title = t(files.length === 1 ? 'change.oneFile' : 'change.files', { count: files.length })
  return (
    <section class={css.summary}>
      <p class={css.title}>
        {title} <Tally changes={files} />
      </p>
      <Changes changes={files} />
    </section>
  )
}
