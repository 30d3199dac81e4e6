import { expect, test } from 'vitest'
import { admit } from '../../lib/http/guard.ts'

function verdict(headers, { peer, rejection, trustedHosts = [] }: any = {}) {
  try {
    admit({ headers } as any, peer, { rejection, trustedHosts })
    return 'admitted'
  } catch (error) {
    return error.code
  }
}

test.for([
  [{ host: '127.0.0.1:80' }, 'admitted'],
  [{ host: '[::1]:3080', origin: 'http://[::1]:3080' }, 'admitted'],
  [{ host: 'localhost:3080', origin: 'http://localhost:3080', 'sec-fetch-site': 'same-origin' }, 'admitted'],
  [{ host: 'Desk.example:3080' }, 'admitted'],
  [{ host: 'lab.example:9' }, 'admitted'],
  [{ host: 'lab.example:10' }, 'untrusted'],
  [{ host: '127.0.0.1.rebound.example' }, 'untrusted'],
  [{ host: 'localhost:3080', origin: 'http://localhost:3081' }, 'untrusted'],
  [{ host: 'localhost:3080', origin: 'null' }, 'untrusted'],
  [{ host: 'localhost:3080', 'sec-fetch-site': 'cross-site' }, 'untrusted'],
  [{}, 'untrusted'],
])('where DSH has no check of its own, %j is %s', ([headers, expected]) => {
  expect(verdict(headers, { trustedHosts: ['desk.example', 'lab.example:9'] })).toBe(expected)
})

test("DSH's own check decides where there is one, as for the Desktop shell, which sends no Host", () => {
  expect(verdict({}, { rejection: () => undefined })).toBe('admitted')
  expect(verdict({ host: 'localhost' }, { rejection: () => 401 })).toBe('unauthenticated')
  expect(verdict({ host: 'localhost' }, { rejection: () => 403 })).toBe('untrusted')
})

test('where DSH names the peer, only the owner is admitted', () => {
  expect(verdict({}, { peer: { principal: { kind: 'owner' } } })).toBe('admitted')
  expect(verdict({ host: 'localhost' }, { peer: { principal: { kind: 'guest' } } })).toBe('untrusted')
  expect(verdict({ host: 'localhost' }, { peer: {} })).toBe('untrusted')
})
