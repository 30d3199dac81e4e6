// Certificates for HTTPS on loopback, made anew for each use, so that no private key is kept in the repository.
import { generateKeyPairSync, type KeyObject, sign, X509Certificate } from 'node:crypto'

const hex = (text: string) => Buffer.from(text, 'hex')

/** One value in DER, the encoding of X.509: a tag, a length, and the content. */
function der(tag: number, ...content: Buffer[]) {
  const body = Buffer.concat(content)
  const size = body.length
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 0xff]
  return Buffer.concat([Buffer.from([tag, ...length]), body])
}

const sequence = (...content: Buffer[]) => der(0x30, ...content)
const commonName = (text: string) => sequence(der(0x31, sequence(hex('0603550403'), der(0x0c, Buffer.from(text)))))
const utcTime = (time: string) => der(0x17, Buffer.from(time))

const VERSION_3 = der(0xa0, hex('020102'))
const ECDSA_WITH_SHA256 = sequence(hex('06082a8648ce3d040302'))
const IS_AUTHORITY = sequence(hex('0603551d13'), der(0x04, sequence(hex('0101ff'))))
const IS_FOR_127_0_0_1 = sequence(hex('0603551d11'), der(0x04, sequence(der(0x87, hex('7f000001')))))
const AUTHORITY_NAME = 'Scripted authority'

function issue(serial: number, subject: string, publicKey: KeyObject, extension: Buffer, signer: KeyObject) {
  const fields = sequence(
    VERSION_3,
    der(0x02, Buffer.from([serial])),
    ECDSA_WITH_SHA256,
    commonName(AUTHORITY_NAME),
    sequence(utcTime('200101000000Z'), utcTime('491231000000Z')),
    commonName(subject),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(extension)),
  )
  const signature = der(0x03, hex('00'), sign('sha256', fields, signer))
  return new X509Certificate(sequence(fields, ECDSA_WITH_SHA256, signature)).toString()
}

/** In PEM: an authority to trust, and the key and certificate that it gave to 127.0.0.1. */
export function createCertificates() {
  const authority = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const server = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  return {
    authority: issue(1, AUTHORITY_NAME, authority.publicKey, IS_AUTHORITY, authority.privateKey),
    cert: issue(2, '127.0.0.1', server.publicKey, IS_FOR_127_0_0_1, authority.privateKey),
    key: server.privateKey.export({ type: 'pkcs8', format: 'pem' }),
  }
}
