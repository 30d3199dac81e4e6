/** Whether the next message takes the DSH session along, with exactly what it would take. */
import { formatCount } from '../../locales/format.ts'
import { t } from '../../locales/translate.ts'
import { type Sharing, session } from '../../state/partner.ts'
import { Select } from '../ui/Fields.tsx'
import { Fold, Verbatim } from '../ui/Fold.tsx'
import { useWatch } from '../ui/hooks.ts'
import { Note, ProblemNotice } from '../ui/Notice.tsx'
import css from './Partner.module.css'

const CHOICES = ['none', 'session', 'evidence'] as const

function Preview({ sharing: { preview } }: { readonly sharing: Sharing }) {
  const shared = preview.data.value
  if (preview.problem.value) return <ProblemNotice tone="warning" problem={preview.problem.value} />
  if (!shared) return <Note icon="spinner">{t('panel.loading')}</Note>
  const size = t('context.chars', { count: formatCount(shared.chars) })
  return (
    <>
      {shared.chars === 0 ? (
        <Note>{t('share.nothingNew')}</Note>
      ) : (
        <Fold icon="eye" label={t('share.preview')} aside={size}>
          <Verbatim wrap>{shared.text}</Verbatim>
        </Fold>
      )}
      {shared.omittedChars > 0 && (
        <Note icon="alert">{t('share.cut', { count: formatCount(shared.omittedChars) })}</Note>
      )}
      {session.running.value && <Note>{t('share.stillWorking')}</Note>}
    </>
  )
}

export function ShareControl({ sharing }: { readonly sharing: Sharing }) {
  const share = sharing.share.value
  useWatch(sharing)
  if (session.id.value === undefined) return null
  return (
    <div class={css.share}>
      <Select
        icon="share"
        label={t('share.label')}
        blank=""
        value={share ?? 'none'}
        options={CHOICES.map((value) => ({ value, label: t(`share.${value}`) }))}
        onPick={(choice) => sharing.choose(choice === 'none' ? undefined : choice)}
      />
      {share && (
        <div class={css.preview}>
          <Preview sharing={sharing} />
        </div>
      )}
    </div>
  )
}
