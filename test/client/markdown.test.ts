import { expect, test } from 'vitest'
import { lex, webAddress } from '../../client/components/markdown/lex.ts'

const inline = (text: string) => (lex(text)[0] as any).tokens.map(({ type, text }) => [type, text])

test('bold that ends in Chinese punctuation needs no space after it', () => {
  expect(inline('**注意：**先备份')).toEqual([
    ['strong', '注意：'],
    ['text', '先备份'],
  ])
})

test('stars inside code stay code', () => {
  expect(inline('`**中文**`')).toEqual([['codespan', '**中文**']])
})

test('a bare address ends at full-width punctuation', () => {
  expect(inline('见 https://example.com/a，然后重试')).toEqual([
    ['text', '见 '],
    ['link', 'https://example.com/a'],
    ['text', '，然后重试'],
  ])
})

test('one tilde is text, and two strike out', () => {
  expect(inline('1~3 或 5~7')).toEqual([['text', '1~3 或 5~7']])
  expect(inline('~~old~~')).toEqual([['del', 'old']])
})

test('only http and https addresses become links', () => {
  const addresses = [
    'HTTPS://a.test',
    'http://a.test',
    'javascript:f()',
    ' javascript:f()//http://',
    '//a.test',
    '/api',
    'file:///a',
  ]
  expect(addresses.filter(webAddress)).toEqual(['HTTPS://a.test', 'http://a.test'])
})
