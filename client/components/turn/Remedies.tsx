/** The ways on from a failure that trying again would only repeat. */
import { t } from '../../locales/translate.ts'
import type { ProblemCode } from '../../state/api.ts'
import { Button } from '../ui/Button.tsx'
import { useWorkspace } from '../ui/hooks.ts'

interface Props {
  readonly code: ProblemCode | undefined
  /** The message that failed, which goes along to the next composer. */
  readonly unsent?: string
  /** Sends it again, with the composer's present settings. */
  readonly resend?: () => unknown
}

export function Remedies({ code, unsent = '', resend }: Props) {
  const workspace = useWorkspace()
  const chat = workspace.chat.value
  const conversationId = chat.history?.id
  const forkable = code === 'thread_held' || code === 'provider_changed'
  const resendWithExec = (): void => {
    chat.pick({ engine: 'exec' })
    resend?.()
  }
  return (
    <>
      {code === 'live_unavailable' && (
        <Button once onClick={resendWithExec}>
          {t('remedy.exec')}
        </Button>
      )}
      {forkable && conversationId && (
        <Button once icon="fork" onClick={() => workspace.fork(conversationId, unsent)}>
          {t('remedy.fork')}
        </Button>
      )}
      {(forkable || code === 'thread_gone' || code === 'not_found') && (
        <Button icon="plus" onClick={() => workspace.carryOver(undefined, unsent)}>
          {t('remedy.newChat')}
        </Button>
      )}
    </>
  )
}
