/** Keeps the panel's stylesheet in the page for as long as the plugin is loaded. */
import { type ClientContext, PLUGIN } from './context.ts'

export function addStylesheet(ctx: ClientContext): void {
  ctx.effect(() => {
    const style = document.createElement('style')
    // DSH's module loader hands an unmarked style element to whichever plugin it loads next.
    style.dataset.plugin = PLUGIN
    // The build puts the bundled CSS modules here.
    style.textContent = '__STYLESHEET__'
    document.head.append(style)
    return () => style.remove()
  }, `${PLUGIN}: stylesheet`)
}
