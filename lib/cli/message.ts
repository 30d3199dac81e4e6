/** The message of a command: its argument, or standard input for `-`. */
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { BridgeError } from '../contract/errors.ts'
import { LIMITS } from '../contract/limits.ts'
import { Isolation } from '../contract/settings.ts'
import type { ChoiceFlags } from './session.ts'

/** Four bytes a character at most, and a byte-order mark. */
const MAX_BYTES = 4 * LIMITS.messageChars + 4

/** `--isolate` may stand alone, so a word after it that is no level is the message. */
export async function messageAndFlags<Flags extends ChoiceFlags>(
  argument: string | undefined,
  flags: Flags,
): Promise<Flags & { message: string }> {
  const swallowed = argument === undefined && !Isolation.safeParse(flags.isolate).success ? flags.isolate : undefined
  const message = argument ?? swallowed
  if (message === undefined) throw new BridgeError('invalid', 'Give a message, or "-" to read it from standard input.')
  return { ...flags, ...(swallowed && { isolate: 'full' }), message: message === '-' ? await readInput() : message }
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk)
    bytes += chunk.length
    if (bytes > MAX_BYTES) {
      const message = `The message is over ${LIMITS.messageChars} characters. Put the text in a file and name the file.`
      throw new BridgeError('too_large', message)
    }
  }
  const input = Buffer.concat(chunks)
  try {
    return new TextDecoder(getBOMEncoding(input) ?? 'utf-8', { fatal: true }).decode(input)
  } catch (cause) {
    throw new BridgeError('invalid', 'Standard input is not UTF-8. Convert it first, if it is GBK or the like.', {
      cause,
    })
  }
}
