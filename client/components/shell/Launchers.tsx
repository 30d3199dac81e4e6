/** The two buttons of DSH's frame that open the panel. */
import { t } from '../../locales/translate.ts'
import type { App } from '../../state/app.ts'
import { IconButton } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import css from './Launchers.module.css'

/** At the bottom left. It is not `wide` while DSH's sidebar is a rail. */
export function FooterButton({ app, wide }: { readonly app: App; readonly wide: boolean }) {
  return (
    <button
      type="button"
      class={css.footer}
      data-wide={wide}
      aria-label={t('panel.button')}
      aria-expanded={app.shown.value}
      title={wide ? undefined : t('panel.title')}
      onClick={() => app.toggle()}
    >
      <Icon name="chat" />
      {wide && t('panel.button')}
    </button>
  )
}

export function HeaderButton({ app }: { readonly app: App }) {
  return <IconButton icon="chat" label={t('panel.open')} aria-expanded={app.shown.value} onClick={() => app.toggle()} />
}
