/** What there is to say about how a turn ended, other than its reply. */
import type { ComponentChildren } from 'preact'
import type { Turn } from '../../../lib/contract/turn.ts'
import { t } from '../../locales/translate.ts'
import type { Problem } from '../../state/api.ts'
import { Note, Notice, ProblemNotice } from '../ui/Notice.tsx'

export function readFailure({ state, meta }: Turn): Problem | undefined {
  if (state !== 'failed' && state !== 'interrupted') return undefined
  return { code: meta.errorCode ?? (state === 'interrupted' ? 'interrupted' : 'codex_failed'), error: meta.error }
}

/** `children` are the ways on from a failure. */
export function Ending({ turn, children }: { readonly turn: Turn; readonly children?: ComponentChildren }) {
  const { state, reply, damaged, old } = turn
  return (
    <>
      {state === 'done' && !reply.trim() && <Note>{t(old ? 'turn.noReply' : 'turn.emptyReply')}</Note>}
      {damaged && <Notice tone="warning" title={t('turn.damaged')} detail={damaged} />}
      <ProblemNotice problem={readFailure(turn)}>{children}</ProblemNotice>
    </>
  )
}
