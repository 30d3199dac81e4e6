// Vitest runs this before each file.
import { beforeEach } from 'vitest'
import { setSkip } from '../../scripted/platform.ts'

beforeEach(({ skip }) => {
  setSkip(skip)
  return () => setSkip(undefined)
})
