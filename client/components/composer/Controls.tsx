/** The settings that the next turn is sent with. */
import { formatCount } from '../../locales/format.ts'
import { t } from '../../locales/translate.ts'
import type { Chat } from '../../state/chat.ts'
import { ISOLATIONS } from '../../state/controls.ts'
import { Select, Switch } from '../ui/Fields.tsx'
import { useWorkspace } from '../ui/hooks.ts'
import { Note } from '../ui/Notice.tsx'
import css from './Controls.module.css'

interface Props {
  readonly chat: Chat
}

export function ModelControls({ chat }: Props) {
  const choices = chat.controls.choices.value
  const { models, efforts } = chat.controls.offer.value
  return (
    <>
      <Select
        label={t('composer.model')}
        blank={t('composer.defaultModel')}
        value={choices.model}
        options={models}
        onPick={(model) => chat.pick({ model })}
      />
      <Select
        label={t('composer.reasoning')}
        blank={t('composer.default')}
        value={choices.reasoning}
        options={efforts.map((value) => ({ value, label: value }))}
        onPick={(reasoning) => chat.pick({ reasoning })}
      />
    </>
  )
}

/** How full the context window is. It leads to what fills it before the first word. */
function ContextMeter({ usedTokens, windowTokens }: { readonly usedTokens: number; readonly windowTokens: number }) {
  const workspace = useWorkspace()
  const percent = Math.min(100, Math.round((100 * usedTokens) / Math.max(windowTokens, 1)))
  const label = t('composer.context', { percent, used: formatCount(usedTokens), window: formatCount(windowTokens) })
  return (
    <button
      type="button"
      class={css.meter}
      style={{ '--filled': `${percent}%` }}
      aria-label={label}
      title={label}
      onClick={() => workspace.openDialog({ kind: 'context' })}
    >
      {percent}%
    </button>
  )
}

/** Says why Live is off although it was wanted. Beside Isolated, the disabled switch says so itself. */
export function LiveProblem({ chat }: Props) {
  const problem = chat.controls.engineProblem.value
  if (problem?.reason !== 'allow_rules') return null
  return (
    <div class={css.problem} role="status" title={problem.message}>
      <Note icon="alert">{t(`noLive.${problem.reason}`)}</Note>
    </div>
  )
}

export function TurnControls({ chat }: Props) {
  const choices = chat.controls.choices.value
  const { sandboxes } = chat.controls.offer.value
  const context = chat.history?.context.value
  const isolated = choices.isolate === 'full'
  return (
    <div class={css.controls}>
      <Select
        icon="shield"
        label={t('composer.sandbox')}
        blank={t('composer.default')}
        value={choices.sandbox}
        options={sandboxes.map((value) => ({ value, label: t(`sandbox.${value}`) }))}
        alarming={choices.sandbox === 'danger-full-access'}
        onPick={(sandbox) => chat.pick({ sandbox })}
      />
      <Select
        icon="eye"
        label={t('composer.isolation')}
        blank={t('composer.default')}
        value={choices.isolate}
        options={ISOLATIONS.map((value) => ({ value, label: t(`isolation.${value}`) }))}
        minor={choices.isolate === 'off'}
        onPick={(isolate) => chat.pick({ isolate })}
      />
      <div class={css.end}>
        {context && <ContextMeter {...context} />}
        <Switch
          label={t('composer.live')}
          hint={t(isolated ? 'error.live_needs_config' : 'composer.liveHint')}
          on={choices.engine === 'live'}
          disabled={isolated}
          onFlip={(on) => chat.pick({ engine: on ? 'live' : 'exec' })}
        />
      </div>
    </div>
  )
}
