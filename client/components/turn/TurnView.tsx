/** One exchange: the message, the work, the reply, and how it ended. */

import type { Item } from '../../../lib/contract/items.ts'
import { findOpenQuestions, findReply } from '../../../lib/contract/progress.ts'
import type { Turn } from '../../../lib/contract/turn.ts'
import { t } from '../../locales/translate.ts'
import type { SendOptions } from '../../state/chat.ts'
import { Relay } from '../../state/partner.ts'
import { hasEnded } from '../../state/turns.ts'
import { AllowWriting } from '../changes/AllowWriting.tsx'
import { TurnChanges } from '../changes/TurnChanges.tsx'
import { HandOverButton, RelayButtons, RelayStatus } from '../partner/Relay.tsx'
import { describeReview, withoutFindings } from '../review/describe.ts'
import { Findings } from '../review/LazyFindings.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Fold } from '../ui/Fold.tsx'
import { useOwn, useWorkspace } from '../ui/hooks.ts'
import { Note } from '../ui/Notice.tsx'
import { findAnswer, MAX_UNFOLDED_STEPS, stepsOf } from './display.ts'
import { Ending, readFailure } from './Ending.tsx'
import { Material } from './Material.tsx'
import { OpenQuestions } from './OpenQuestions.tsx'
import { Prompt } from './Prompt.tsx'
import { Remedies } from './Remedies.tsx'
import { Step } from './Step.tsx'
import { TurnFooter } from './TurnFooter.tsx'
import css from './TurnView.module.css'

/** A long turn that was over when it came on screen shows its outcome. One that is being watched keeps its shape. */
function Work({ turn }: { readonly turn: Turn }) {
  const { items, reply } = turn
  const wasOver = useOwn(() => hasEnded(turn))
  const answer = findAnswer(items)
  const steps = stepsOf(items)
  const work = steps.filter((item) => !answer.includes(item))
  const draw = (item: Item) => <Step key={item.id} item={item} turn={turn} />
  return (
    <>
      {wasOver && work.length > MAX_UNFOLDED_STEPS ? (
        <>
          <Fold icon="list" label={t('turn.steps', { count: work.length })}>
            {work.map(draw)}
          </Fold>
          {answer.map(draw)}
        </>
      ) : (
        steps.map(draw)
      )}
      {!findReply(items) && reply && draw({ type: 'message', id: 'reply', text: reply })}
    </>
  )
}

interface Props {
  readonly turn: Turn
  /** Only the latest turn offers ways on other than Retry: after it, the conversation has gone on already. */
  readonly latest: boolean
  /** A later turn has sent the same message again. */
  readonly retried: boolean
}

export function TurnView({ turn, latest, retried }: Props) {
  const { chat, api } = useWorkspace()
  const relay = useOwn(() => new Relay(api))
  const { state, meta, prompt } = turn
  const retry = (options?: SendOptions): Promise<void> => chat.peek().retry(turn, options)
  const failure = readFailure(turn)
  return (
    <article class={css.turn}>
      <Prompt
        text={meta.review ? describeReview(meta.review) : prompt}
        images={meta.images}
        caption={meta.callId && <Note icon="tool">{t('turn.byAgent')}</Note>}
      />
      <div class={css.answer}>
        <Material pieces={meta.material} />
        <Work turn={withoutFindings(turn)} />
      </div>
      {meta.review && state === 'done' && <Findings turn={turn} target={meta.review} relay={relay} />}
      {latest && <OpenQuestions questions={findOpenQuestions(turn.items)} />}
      <TurnChanges turn={turn} />
      {latest && <AllowWriting turn={turn} />}
      <Ending turn={turn}>
        {!retried && failure?.code !== 'thread_gone' && (
          <Button once icon="retry" onClick={() => retry()}>
            {t('action.retry')}
          </Button>
        )}
        {latest && <Remedies problem={failure} unsent={prompt} resend={retry} />}
        {latest && <HandOverButton turn={turn} relay={relay} />}
      </Ending>
      <TurnFooter turn={turn}>
        <RelayButtons turn={turn} relay={relay} />
        {!retried && state === 'cancelled' && (
          <IconButton once icon="retry" label={t('action.retry')} onClick={() => retry()} />
        )}
      </TurnFooter>
      <RelayStatus relay={relay} />
    </article>
  )
}
