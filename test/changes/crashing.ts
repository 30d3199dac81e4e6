// A process that begins a turn and dies, or dies in an undo just before it would put the Nth file in place.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { openChanges } from './open.ts'

const [stateDirectory, directory, turnId, dieAt] = process.argv.slice(2)
const changes = openChanges(stateDirectory, process.env)
const die = () => process.kill(process.pid, 'SIGKILL')

if (dieAt === undefined) {
  await changes.begin({ directory, turnId, conversationId: 'c' })
  die()
} else {
  const { rename } = fs.promises
  let count = 0
  fs.promises.rename = (from, to) => {
    if (!String(to).startsWith(stateDirectory) && ++count === Number(dieAt)) die()
    return rename(from, to)
  }
  syncBuiltinESMExports()
  await changes.turnAround('undo', { directory, turnId })
}
