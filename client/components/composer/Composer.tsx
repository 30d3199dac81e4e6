/** Where a message is written, and sent, queued or used to steer. */
import { useLayoutEffect, useRef } from 'preact/hooks'
import { t } from '../../locales/translate.ts'
import type { Chat } from '../../state/chat.ts'
import { ShareControl } from '../partner/ShareControl.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { useWatch, useWorkspace } from '../ui/hooks.ts'
import { AttachButton, Attachments } from './Attachments.tsx'
import css from './Composer.module.css'
import { LiveProblem, ModelControls, TurnControls } from './Controls.tsx'

/** Safari ends a composition before its Enter arrives, and tells only by this code. */
const IME_KEY_CODE = 229
/** More text than this fills the box to its greatest height. */
const SIZING_CHARS = 4000

/** An office program puts a picture of the selection beside its text. A copied file has no formatted text. */
function isRichText(clipboard: DataTransfer | null): boolean {
  const formatted = clipboard?.types.some((type) => type === 'text/html' || type === 'text/rtf')
  return Boolean(formatted && clipboard?.getData('text/plain').trim())
}

export function Composer({ chat }: { readonly chat: Chat }) {
  const workspace = useWorkspace()
  const { draft, history } = chat
  const box = useRef<HTMLTextAreaElement>(null)
  const busy = history?.busy.value ? history : undefined
  const steerable = history?.steerable.value ? history : undefined
  const { focusWanted } = workspace.page
  const takeFocus = focusWanted.value && !workspace.browsing.value
  const blank = draft.blank.value

  useWatch(chat)
  useLayoutEffect(() => {
    if (!takeFocus) return
    box.current?.focus()
    focusWanted.value = false
  })

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return
    event.preventDefault()
    void (steerable && (event.ctrlKey || event.metaKey) ? chat.steer(steerable.id) : chat.send())
  }
  const onPaste = (event: ClipboardEvent): void => {
    const files = [...(event.clipboardData?.files ?? [])]
    if (files.length === 0 || isRichText(event.clipboardData)) return
    event.preventDefault()
    void chat.attach(files)
  }
  /** These buttons go away or are disabled once pressed, which would drop the focus. */
  const press = (action: () => Promise<void>) => (): void => {
    box.current?.focus()
    void action()
  }

  return (
    <div>
      <ShareControl sharing={chat.sharing} />
      <div class={css.card}>
        <Attachments draft={draft} />
        <div class={css.sizer} data-text={draft.text.value.slice(0, SIZING_CHARS)}>
          <textarea
            ref={box}
            rows={1}
            aria-label={t('composer.message')}
            placeholder={t(steerable ? 'composer.hintLive' : busy ? 'composer.hintBusy' : 'composer.hint')}
            value={draft.text.value}
            onInput={({ currentTarget }) => draft.write(currentTarget.value)}
            onKeyDown={onKeyDown}
            onPaste={onPaste}
          />
        </div>
        <div class={css.tools}>
          <div class={css.choices}>
            <AttachButton chat={chat} />
            <ModelControls chat={chat} />
          </div>
          <div class={css.actions}>
            {steerable && !blank && (
              <Button
                icon="steer"
                aria-label={t('composer.steer')}
                title={t('composer.steerHint')}
                onClick={press(() => chat.steer(steerable.id))}
              >
                <span class={css.word}>{t('composer.steer')}</span>
              </Button>
            )}
            {busy && (
              <IconButton
                icon="stop"
                look="outline"
                label={t('composer.stop')}
                onClick={press(() => workspace.stop(busy.id))}
              />
            )}
            <IconButton
              icon="up"
              look="accent"
              label={t('composer.send')}
              title={t(busy ? 'composer.queueHint' : 'composer.sendHint')}
              disabled={draft.empty.value || chat.sending.busy.value}
              onClick={press(() => chat.send())}
            />
          </div>
        </div>
      </div>
      <TurnControls chat={chat} />
      <LiveProblem chat={chat} />
    </div>
  )
}
