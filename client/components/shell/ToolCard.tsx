/** A call to Codex in DSH's own chat: its progress, its reply, and the way into its conversation. */
import { useLayoutEffect, useMemo, useState } from 'preact/hooks'
import type { CallResponse } from '../../../lib/contract/responses.ts'
import { t } from '../../locales/translate.ts'
import type { App } from '../../state/app.ts'
import { locateCall, type ToolCall } from '../../state/call.ts'
import { Transcript } from '../../state/transcript.ts'
import { hasEnded } from '../../state/turns.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { Step } from '../turn/Step.tsx'
import { TurnFooter } from '../turn/TurnFooter.tsx'
import { Button } from '../ui/Button.tsx'
import { useWatch, WorkspaceContext } from '../ui/hooks.ts'
import { Icon } from '../ui/Icon.tsx'
import { Note, Notice, ProblemNotice } from '../ui/Notice.tsx'
import css from './ToolCard.module.css'

const LATEST_STEPS = 4

/** Follows the turn until it ends, so that a card of the past holds no connection. */
function Progress({ app, place }: { readonly app: App; readonly place: CallResponse }) {
  const workspace = app.workspace(place.workspace)
  const transcript = useMemo(() => new Transcript(workspace, place.conversationId), [workspace, place.conversationId])
  const turn = transcript.turns.value.find(({ id }) => id === place.turnId)
  // It was deleted, or is pages back in its conversation.
  const absent = transcript.reading.problem.value?.code === 'not_found' || transcript.conversation.value !== undefined
  const [over, setOver] = useState(false)
  if (!over && (turn ? hasEnded(turn) : absent)) setOver(true)
  useWatch(over ? undefined : transcript)
  if (!turn) return null
  const { items, meta } = turn
  const shown = over ? items.filter(({ type }) => type === 'message').slice(-1) : items.slice(-LATEST_STEPS)
  return (
    <WorkspaceContext value={workspace}>
      {shown.map((item) => (
        <Step key={item.id} item={item} turnId={turn.id} />
      ))}
      <ProblemNotice problem={meta.errorCode && { code: meta.errorCode, error: meta.error }} />
      <TurnFooter turn={turn} />
    </WorkspaceContext>
  )
}

function usePlace({ callId, cwd, result }: ToolCall): Partial<CallResponse> {
  const [found, setFound] = useState<CallResponse | undefined>(undefined)
  const running = result === undefined
  useLayoutEffect(() => (running ? locateCall(callId, cwd, setFound) : undefined), [callId, cwd, running])
  return found ?? { ...result, workspace: result?.workspace ?? cwd }
}

export function ToolCard({ app, call }: { readonly app: App; readonly call: ToolCall }) {
  const { result, review, message } = call
  const { workspace, conversationId, turnId } = usePlace(call)
  const title = t(review ? 'card.review' : 'card.chat')

  function body() {
    if (result?.failed) return <Notice tone="error" title={t('card.failed')} detail={result.text} />
    if (result && !result.background) return <Markdown text={result.text} />
    if (workspace && conversationId && turnId)
      return <Progress app={app} place={{ workspace, conversationId, turnId }} />
    return <Note icon="spinner">{t('card.starting')}</Note>
  }

  return (
    <article class={css.card} aria-label={title}>
      <div class={css.head}>
        <Icon name={review ? 'review' : 'chat'} />
        <strong>{title}</strong>
        <span class={css.message} title={message}>
          {message}
        </span>
        {workspace && conversationId && (
          <Button onClick={() => app.openConversation(workspace, conversationId)}>{t('card.open')}</Button>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div class={css.body} tabIndex={0}>
        {body()}
      </div>
    </article>
  )
}
