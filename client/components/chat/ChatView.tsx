/** The open conversation over its composer. Files can be dropped anywhere on it. */
import { useState } from 'preact/hooks'
import { t } from '../../locales/translate.ts'
import { CompactOffer } from '../account/ContextMeter.tsx'
import { QuotaWarning } from '../account/Quota.tsx'
import { Workplace } from '../changes/Workplace.tsx'
import { Composer } from '../composer/Composer.tsx'
import { Remedies } from '../turn/Remedies.tsx'
import { useWorkspace } from '../ui/hooks.ts'
import { ProblemNotice } from '../ui/Notice.tsx'
import css from './ChatView.module.css'
import { CodexStatus } from './CodexStatus.tsx'
import { Messages } from './Messages.tsx'
import { Welcome } from './Welcome.tsx'

/** `covered` keeps it in place under the list of conversations, so that it keeps its scroll position. */
export function ChatView({ covered }: { readonly covered: boolean }) {
  const chat = useWorkspace().chat.value
  const { history } = chat
  const [dropping, setDropping] = useState(false)
  const unsent = chat.sending.problem.value

  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    // DSH listens on the document, and would take the files for its own composer.
    event.stopPropagation()
    setDropping(event.type === 'dragenter' || event.type === 'dragover')
    if (event.type === 'drop') void chat.attach([...event.dataTransfer.files])
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the composer's button attaches files by keyboard.
    <div
      class={css.chat}
      data-covered={covered}
      data-drop-hint={dropping ? t('composer.drop') : undefined}
      onDragEnter={onDrag}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      {history ? <Messages key={history} history={history} sent={chat.sent.value} /> : <Welcome />}
      <div class={css.foot}>
        {!unsent && <CodexStatus />}
        <QuotaWarning />
        <CompactOffer chat={chat} />
        <ProblemNotice problem={unsent}>
          <Remedies problem={unsent} resend={(options) => chat.send(options)} />
        </ProblemNotice>
        <Workplace chat={chat} />
        <Composer chat={chat} />
      </div>
    </div>
  )
}
