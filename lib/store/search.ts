/**
 * Turns texts and queries into terms for the two full-text tables. `trigrams` finds any part of a text
 * from three characters up. Most Chinese words are shorter, so `pairs` holds each character and each pair.
 */

export interface Match {
  readonly table: 'trigrams' | 'pairs'
  readonly expression: string
}

/** Case and full-width forms make no difference. Upper case, because a letter's lower case can depend on its place. */
function wordsOf(text: string): string[] {
  return text
    .normalize('NFKC')
    .toUpperCase()
    .split(/[\s\p{Cc}]+/u)
    .filter(Boolean)
}

/** Letters and digits only, so that the tokenizer leaves it whole. */
const codeOf = (character: string): string => (character.codePointAt(0) ?? 0).toString(32)
const pairOf = (first: string, second: string): string => `${first}z${second}`

export function termsOf(text: string): Record<Match['table'], string> {
  // No query spans two words, so a word that repeats adds nothing.
  const words = [...new Set(wordsOf(text))]
  const pairs = new Set<string>()
  for (const word of words) {
    let previous: string | undefined
    for (const character of word) {
      const code = codeOf(character)
      pairs.add(code)
      if (previous !== undefined) pairs.add(pairOf(previous, code))
      previous = code
    }
  }
  return { trigrams: words.join(' '), pairs: [...pairs].join(' ') }
}

/** One match per word. Each is quoted or encoded, so nothing that is typed is query syntax. */
export function matchesOf(query: string): Match[] {
  return [...new Set(wordsOf(query))].map((word) => {
    const [first = '', second, third] = Array.from(word, codeOf)
    if (third !== undefined) return { table: 'trigrams', expression: `"${word.replaceAll('"', '""')}"` }
    return { table: 'pairs', expression: second === undefined ? first : pairOf(first, second) }
  })
}
