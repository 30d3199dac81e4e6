/** What Codex asks of the user: a card while it waits, and a line with the decision afterwards. */
import type { Answers, Ask, Item } from '../../../lib/contract/items.ts'
import { t } from '../../locales/translate.ts'
import { Button, ButtonRow } from '../ui/Button.tsx'
import { Fold } from '../ui/Fold.tsx'
import { useTask, useWorkspace } from '../ui/hooks.ts'
import { Icon } from '../ui/Icon.tsx'
import { Note, ProblemNotice } from '../ui/Notice.tsx'
import { Tone } from '../ui/Tone.tsx'
import css from './Approval.module.css'
import { Changes } from './Changes.tsx'
import { withHiddenShown, withoutShell } from './display.ts'
import { answersOf, Questions } from './Questions.tsx'

interface Props {
  readonly item: Extract<Item, { type: 'approval' }>
  readonly turnId: string
}

function Request({ ask, answers }: { readonly ask: Ask; readonly answers?: Answers | undefined }) {
  switch (ask.kind) {
    case 'command':
      return (
        <>
          {ask.reason && <p>{ask.reason}</p>}
          {/* It never scrolls, so that no part of it is out of sight. */}
          <pre class={css.command}>{withHiddenShown(ask.command)}</pre>
          {ask.cwd && <Note icon="folder">{withHiddenShown(ask.cwd)}</Note>}
          {ask.network && <Note icon="outside">{t('approval.network', { host: ask.network })}</Note>}
        </>
      )
    case 'fileChange':
      return (
        <>
          {ask.reason && <p>{ask.reason}</p>}
          <div>
            <Changes changes={ask.changes} startOpen />
          </div>
          {ask.grantRoot && <Note icon="folder">{t('approval.grantRoot', { path: ask.grantRoot })}</Note>}
        </>
      )
    case 'question':
      return ask.questions.map(({ id, question }) => (
        <Note key={id}>
          {question} <strong>{answers?.[id]}</strong>
        </Note>
      ))
    case 'permissions':
      return <pre class={css.command}>{withHiddenShown(ask.permissions.join('\n'))}</pre>
    case 'tool':
      return <pre class={css.command}>{withHiddenShown(`${ask.server}.${ask.tool} ${ask.arguments}`)}</pre>
    case 'unknown':
      return <Note>{ask.method}</Note>
  }
}

function Pending({ item: { id, ask }, turnId }: Props) {
  const workspace = useWorkspace()
  const task = useTask()
  const title = t(`approval.${ask.kind}`)
  const asking = ask.kind === 'question'
  const paused = workspace.justAnswered.value
  const decide = (allow: boolean, answers?: Answers): void => {
    if (!task.busy.value) void task.run(() => workspace.answer(turnId, id, allow, answers))
  }
  return (
    <form
      class={css.card}
      aria-label={title}
      onSubmit={(event) => {
        event.preventDefault()
        decide(true, asking ? answersOf(ask.questions, new FormData(event.currentTarget)) : undefined)
      }}
    >
      <p class={css.title} role="alert">
        <Icon name={asking ? 'chat' : 'shield'} />
        {title}
      </p>
      {asking ? <Questions questions={ask.questions} /> : <Request ask={ask} />}
      {ask.kind === 'command' && (
        <Note icon="alert">
          <Tone of="warning">{t('approval.outside')}</Tone>
        </Note>
      )}
      <ProblemNotice problem={task.problem.value} />
      <ButtonRow align="end">
        <Button once disabled={paused} onClick={() => decide(false)}>
          {t(asking ? 'approval.skip' : 'approval.deny')}
        </Button>
        <Button once disabled={paused} type="submit" look="primary">
          {t(asking ? 'approval.answer' : 'approval.allow')}
        </Button>
      </ButtonRow>
    </form>
  )
}

export function Approval({ item, turnId }: Props) {
  const { ask, decision, answers } = item
  if (decision === 'pending') return <Pending item={item} turnId={turnId} />
  const label = ask.kind === 'command' ? <code>{withoutShell(ask.command)}</code> : t(`approval.${ask.kind}`)
  const answered = ask.kind === 'question' && decision === 'allowed'
  const aside = (
    <Tone of={decision === 'allowed' ? 'success' : 'warning'}>{t(`decision.${answered ? 'answered' : decision}`)}</Tone>
  )
  return (
    <Fold icon="shield" label={label} aside={aside}>
      <Request ask={ask} answers={answers} />
    </Fold>
  )
}
