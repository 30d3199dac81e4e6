/** Draws a model's Markdown. It builds elements from tokens, so no part of the text is ever parsed as HTML. */

import type { MarkedToken, Token, Tokens } from 'marked'
import { type ComponentChild, type ComponentChildren, h } from 'preact'
import { useMemo } from 'preact/hooks'
import { t } from '../../locales/translate.ts'
import { CodeBlock } from './CodeBlock.tsx'
import { lex, webAddress } from './lex.ts'
import css from './Markdown.module.css'

/** The panel's own title is the second level. */
const HEADING_OFFSET = 2

/** The parser is given one character reference at a time, and nothing else. */
const decode = (text: string): string =>
  text.replace(/&\w+;/g, (reference) => {
    const decoded = new DOMParser().parseFromString(`<p>${reference}`, 'text/html').body.textContent
    // HTML would read the `&para` of `&params;` as a reference. Markdown does not.
    return decoded && !/.;$/.test(decoded) ? decoded : reference
  })

/** Codex links to local files too. Those keep their text, with the path as a tooltip. */
function Link({ href, children }: { readonly href: string; readonly children: ComponentChildren }) {
  if (!webAddress(href)) {
    return (
      <span class={css.path} title={href}>
        {children}
      </span>
    )
  }
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  )
}

function drawTable({ header, rows }: Tokens.Table): ComponentChild {
  const drawRow = (cells: Tokens.TableCell[]) =>
    h(
      'tr',
      null,
      ...cells.map((cell) => h(cell.header ? 'th' : 'td', { style: { textAlign: cell.align } }, drawAll(cell.tokens))),
    )
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div class={css.table} tabIndex={0}>
      <table>
        <thead>{drawRow(header)}</thead>
        <tbody>{rows.map(drawRow)}</tbody>
      </table>
    </div>
  )
}

function draw(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'br':
    case 'hr':
      return h(token.type, null)
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, drawAll(token.tokens))
    case 'paragraph':
      return <p>{drawAll(token.tokens)}</p>
    case 'heading':
      return h(`h${Math.min(token.depth + HEADING_OFFSET, 6)}`, null, drawAll(token.tokens))
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{drawAll(token.items)}</ol>
      ) : (
        <ul>{drawAll(token.items)}</ul>
      )
    case 'list_item':
      return <li data-task={token.task}>{drawAll(token.tokens)}</li>
    case 'checkbox':
      return <input type="checkbox" disabled checked={token.checked} aria-label={t('step.completed')} />
    case 'table':
      return drawTable(token)
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0]} />
    case 'codespan':
      return <code>{token.text}</code>
    case 'link':
      return <Link href={token.href}>{drawAll(token.tokens)}</Link>
    case 'image':
      // Loading it would tell its server whatever the model put in the address.
      return <Link href={token.href}>{t('markdown.image', { name: token.text || token.href })}</Link>
    case 'html':
      if (token.block) return <p class={css.source}>{token.text.trimEnd()}</p>
      return /^<br\s*\/?>$/i.test(token.text) ? <br /> : token.text
    case 'escape':
      return token.text
    case 'text':
      return token.tokens ? drawAll(token.tokens) : decode(token.text)
  }
}

function drawAll(tokens: readonly Token[]): ComponentChild[] {
  return tokens.map((token) => draw(token as MarkedToken))
}

export function Markdown({ text, quiet }: { readonly text: string; readonly quiet?: boolean }) {
  const blocks = useMemo(() => drawAll(lex(text)), [text])
  return (
    <div class={css.markdown} data-quiet={quiet}>
      {blocks}
    </div>
  )
}
