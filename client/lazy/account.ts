/** Signing in, the account and the settings page. */
export { AccountDialog, SignInDialog } from '../components/account/SignIn.tsx'
export { SettingsPage } from '../components/settings/SettingsPage.tsx'
