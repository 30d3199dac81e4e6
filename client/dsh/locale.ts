/** Gives the panel's strings to DSH's locale service, and follows the language that it picks. */
import { en } from '../locales/en.ts'
import { translator } from '../locales/translate.ts'
import { zh } from '../locales/zh.ts'
import { type ClientContext, PLUGIN } from './context.ts'

export function followLocale(ctx: ClientContext): void {
  const { locale } = ctx
  const follow = (): void => {
    translator.value = { language: locale.getSnapshot().active, translate: locale.bind(PLUGIN) }
  }
  ctx.effect(() => locale.register(PLUGIN, { zh, en }), `${PLUGIN}: dictionaries`)
  ctx.effect(() => locale.subscribe(follow), `${PLUGIN}: language`)
  follow()
}
