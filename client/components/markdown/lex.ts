/** Reads Markdown into tokens, with the repairs that Chinese text needs. */
import { Marked, type Token, Tokenizer } from 'marked'

const CJK = /[\p{sc=Han}\u3000-\u30ff\uff00-\uffef]/u
const BOLD = /^\*\*([^\s*`](?:[^*`\n]*[^\s*`\\])?)\*\*(?!\*)/
const ADDRESS_BEFORE_PUNCTUATION = /^(?:https?:\/\/|www\.)[^\s\u3000-\u303f\uff00-\uffef]+/i

// An override that returns `false` hands over to marked's own rule.
const marked = new Marked({
  breaks: true,
  tokenizer: {
    /** CommonMark wants a space after `**注意：**`, and Chinese has none. */
    emStrong(source) {
      const [raw, text] = BOLD.exec(source) ?? []
      if (!raw || !text || !CJK.test(text)) return false
      return { type: 'strong', raw, text, tokens: this.lexer.inlineTokens(text) }
    },
    /** A bare address ends at full-width punctuation, as it does at a space. */
    url(source) {
      const [address] = ADDRESS_BEFORE_PUNCTUATION.exec(source) ?? []
      return address ? Tokenizer.prototype.url.call(this, address) : false
    },
    /** One tilde is a range, as in `1~3`, or a home directory. */
    del: (source) => (source.startsWith('~~') ? false : undefined),
  },
})

export function lex(text: string): Token[] {
  try {
    return marked.lexer(text)
  } catch {
    // Nesting deep enough to overflow the stack.
    return [{ type: 'code', raw: text, text }]
  }
}

/** The address, when following it can only open a web page. */
export function webAddress(href: string): string | undefined {
  return /^https?:\/\//i.test(href) ? href : undefined
}
