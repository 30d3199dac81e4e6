/** Builds `dist/`: the host with tsc, and the client as the one file that DSH's module loader takes. */
import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'

const CLIENT_BUDGET_BYTES = 100_000
/** The client holds this string where its stylesheet goes, and adds it to the page in an effect. */
const STYLESHEET_MARK = '"__STYLESHEET__"'

const root = join(import.meta.dirname, '..')
const { name } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

rmSync(join(root, 'dist'), { recursive: true, force: true })
execFileSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), '-p', root], { stdio: 'inherit' })

const { outputFiles } = await build({
  entryPoints: [join(root, 'client/index.ts')],
  outdir: join(root, 'dist'),
  bundle: true,
  write: false,
  format: 'cjs',
  target: 'es2023',
  charset: 'utf8',
  external: ['react'],
  // Minified identifiers would shorten CSS module classes to names that collide with DSH's and other plugins'.
  minifyWhitespace: true,
  minifySyntax: true,
})
/** @param {string} extension */
const output = (extension) => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? ''
const code = output('.js').replace(STYLESHEET_MARK, () => JSON.stringify(output('.css')))
const client = `window.__ModuleLoader__.load({id:${JSON.stringify(name)},factory:(require)=>{const module={exports:{}};
${code}return module.exports}})
`
const bytes = gzipSync(client).length
if (bytes > CLIENT_BUDGET_BYTES) throw new Error(`The client is ${bytes} bytes gzipped, over ${CLIENT_BUDGET_BYTES}.`)
writeFileSync(join(root, 'dist/client.js'), client)
console.error(`Built dist/. The client is ${(bytes / 1000).toFixed(1)} kB gzipped.`)
