/** Words or a mark in the colour of what they report. */
import type { ComponentChildren } from 'preact'
import type { TurnState } from '../../../lib/contract/turn.ts'
import { t } from '../../locales/translate.ts'
import { Icon, type IconName } from './Icon.tsx'
import css from './Tone.module.css'

export function Tone({ of, children }: { of: 'danger' | 'success' | 'warning'; children: ComponentChildren }) {
  return <span class={css[of]}>{children}</span>
}

const MARKS: Partial<Record<TurnState, IconName>> = {
  queued: 'clock',
  running: 'spinner',
  failed: 'alert',
  interrupted: 'alert',
}

/** Nothing, for a turn that ended as the user meant it to. */
export function StateMark({ state }: { readonly state: TurnState }) {
  const icon = MARKS[state]
  if (!icon) return null
  const label = t(`state.${state}`)
  return (
    <span class={`${css.mark} ${icon === 'alert' ? css.danger : ''}`} role="img" aria-label={label} title={label}>
      <Icon name={icon} />
    </span>
  )
}
