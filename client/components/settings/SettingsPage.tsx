/** The plugin's section of DSH's settings page. */
import { useLayoutEffect, useState } from 'preact/hooks'
import { t } from '../../locales/translate.ts'
import type { App } from '../../state/app.ts'
import { AccountDetails } from '../account/Quota.tsx'
import { SignIn } from '../account/SignIn.tsx'
import { Button } from '../ui/Button.tsx'
import { WorkspaceContext } from '../ui/hooks.ts'
import { Note, ProblemNotice } from '../ui/Notice.tsx'
import { Health } from './Health.tsx'
import { PreferenceGroups } from './PreferenceGroups.tsx'
import css from './Settings.module.css'

function AccountGroup() {
  const [signingIn, setSigningIn] = useState(false)
  return (
    <div class={css.group}>
      <h3>{t('account.title')}</h3>
      {signingIn ? (
        <SignIn onDone={() => setSigningIn(false)} />
      ) : (
        <AccountDetails onSignIn={() => setSigningIn(true)} />
      )}
    </div>
  )
}

export function SettingsPage({ app }: { readonly app: App }) {
  const directory = app.directory.value
  const problem = app.defaultDirectory.problem.value
  useLayoutEffect(() => app.notifier.refresh(), [app])
  return (
    <section class={css.page} aria-label={t('settings.title')}>
      <h2>{t('panel.title')}</h2>
      {directory !== undefined ? (
        <WorkspaceContext key={directory} value={app.workspace(directory)}>
          <PreferenceGroups />
          <AccountGroup />
          <Health />
        </WorkspaceContext>
      ) : problem ? (
        <ProblemNotice problem={problem}>
          <Button onClick={() => app.findDefault()}>{t('action.retry')}</Button>
        </ProblemNotice>
      ) : (
        <Note icon="spinner">{t('panel.loading')}</Note>
      )}
    </section>
  )
}
