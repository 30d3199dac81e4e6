import { expect, test } from 'vitest'
import { en } from '../../client/locales/en.ts'
import { zh } from '../../client/locales/zh.ts'
import { ERROR_STATUS } from '../../lib/contract/errors.ts'

const placeholders = (strings: object) =>
  Object.fromEntries(Object.entries(strings).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]))

test('both languages have the same strings, with the same placeholders', () => {
  expect(placeholders(zh)).toStrictEqual(placeholders(en))
})

test("each of the host's error codes is explained in Chinese", () => {
  expect(Object.keys(ERROR_STATUS).filter((code) => !/\p{sc=Han}/u.test(zh[`error.${code}`] ?? ''))).toEqual([])
})
