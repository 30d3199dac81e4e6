/** Makes the panel a tab of DSH's right sidebar, in the releases that have one. */
import { SidebarTab } from '../components/shell/SidebarTab.tsx'
import { t } from '../locales/translate.ts'
import type { App } from '../state/app.ts'
import { type ClientContext, type Dispose, PLUGIN } from './context.ts'
import { addIsland } from './island.ts'

const KIND = 'gpt-chat'

/** `SidebarRightTabDefinition` of `@deepseek-ai/dsh-client-ui-sidebar-right`, for a tab that is opened by kind. */
interface TabDefinition {
  readonly id: string
  readonly kind: string
  readonly title: () => string
  /** Its entries on the Start tab. */
  readonly guide: readonly { id: string; order: number; title: () => string; description: () => string }[]
}

interface Services {
  /** `openTab` throws while no session is on screen. */
  readonly sidebarRight: { openTab(kind: string): void }
  readonly sidebarRightTabs: { register(definition: TabDefinition): Dispose }
}

const title = (): string => t('panel.title')

/** Drafts and the selection outlive the tab's body, so it is not kept mounted: a hidden tab holds no connection. */
const TAB: TabDefinition = {
  id: PLUGIN,
  kind: KIND,
  title,
  guide: [{ id: KIND, order: 50, title, description: () => t('panel.description') }],
}

export function joinRightSidebar(ctx: ClientContext, app: App): void {
  ctx.inject<Services>(['sidebarRight', 'sidebarRightTabs'], (ctx) => {
    ctx.effect(() => ctx.sidebarRightTabs.register(TAB), `${PLUGIN}: tab`)
    ctx.effect(() => app.preferTab(() => ctx.sidebarRight.openTab(KIND)), `${PLUGIN}: tab opener`)
    addIsland(ctx, { name: 'sidebar.right.pane.tab', key: PLUGIN }, () => <SidebarTab app={app} />)
  })
}
