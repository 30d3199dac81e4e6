/** One item of a turn: something that Codex said, thought, ran or changed. */
import type { Item } from '../../../lib/contract/items.ts'
import { formatCount } from '../../locales/format.ts'
import { t } from '../../locales/translate.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { Fold, Verbatim } from '../ui/Fold.tsx'
import { Icon, type IconName } from '../ui/Icon.tsx'
import { Note } from '../ui/Notice.tsx'
import { Tone } from '../ui/Tone.tsx'
import { Approval } from './Approval.tsx'
import { Changes, TurnDiff } from './Changes.tsx'
import { withoutEscapes, withoutShell } from './display.ts'
import { Prompt } from './Prompt.tsx'
import css from './Step.module.css'

type ItemOf<Type> = Extract<Item, { type: Type }>
type Status = ItemOf<'command'>['status']

const PLAN_ICONS = { pending: 'circle', running: 'clock', completed: 'check' } as const

const setback = (status: Status): string | undefined =>
  status === 'failed' || status === 'declined' || status === 'stopped' ? t(`step.${status}`) : undefined

const iconOf = (status: Status, settled: IconName): IconName => (status === 'running' ? 'spinner' : settled)

function Command({ command, output, omittedChars, exitCode, status }: ItemOf<'command'>) {
  const outcome = exitCode === null ? setback(status) : t('step.exit', { code: exitCode })
  return (
    <Fold
      icon={iconOf(status, 'terminal')}
      label={<code>{withoutShell(command)}</code>}
      aside={exitCode === 0 ? outcome : outcome && <Tone of="danger">{outcome}</Tone>}
    >
      <Verbatim wrap>{`$ ${command}`}</Verbatim>
      {omittedChars > 0 && <Note>{t('step.omitted', { count: formatCount(omittedChars) })}</Note>}
      {output && <Verbatim>{withoutEscapes(output)}</Verbatim>}
    </Fold>
  )
}

function Plan({ steps }: ItemOf<'plan'>) {
  const done = steps.filter(({ status }) => status === 'completed').length
  return (
    <Fold icon="list" label={t('step.plan')} aside={`${done}/${steps.length}`} startOpen={done < steps.length}>
      <ol class={css.plan}>
        {steps.map(({ text, status }, index) => (
          <li key={index} data-status={status}>
            <span role="img" aria-label={t(`step.${status}`)}>
              <Icon name={PLAN_ICONS[status]} />
            </span>
            {text}
          </li>
        ))}
      </ol>
    </Fold>
  )
}

/** A summary opens with a title in bold. */
const headline = (text: string): string => text.trim().split('\n', 1)[0]?.replaceAll('**', '') ?? ''

export function Step({ item, turnId }: { readonly item: Item; readonly turnId: string }) {
  switch (item.type) {
    case 'message':
      return item.text ? (
        <div class={css.speech}>
          <Markdown text={item.text} />
        </div>
      ) : null
    case 'reasoning':
      return (
        <Fold icon="thought" label={headline(item.text) || t('step.thinking')}>
          {item.text && <Markdown text={item.text} quiet />}
        </Fold>
      )
    case 'warning':
      return (
        <Fold icon="alert" label={<Tone of="warning">{item.text}</Tone>}>
          <Note>{item.text}</Note>
        </Fold>
      )
    case 'steer':
      return (
        <div class={css.speech}>
          <Prompt text={item.text} caption={<Note icon="steer">{t('turn.steered')}</Note>} />
        </div>
      )
    case 'command':
      return <Command {...item} />
    case 'fileChange':
      return <Changes changes={item.changes} outcome={setback(item.status)} />
    case 'tool': {
      const outcome = setback(item.status)
      return (
        <Fold
          icon={iconOf(item.status, 'tool')}
          label={item.name}
          aside={outcome && <Tone of="danger">{outcome}</Tone>}
        >
          {item.detail && <Verbatim wrap>{item.detail}</Verbatim>}
        </Fold>
      )
    }
    case 'plan':
      return <Plan {...item} />
    case 'diff':
      return item.files.length > 0 ? <TurnDiff files={item.files} /> : null
    case 'approval':
      return <Approval item={item} turnId={turnId} />
    default:
      return null
  }
}
