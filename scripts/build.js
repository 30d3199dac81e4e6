/** Builds `dist/`: the host with tsc, and the client as the one file that DSH's module loader takes. */
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { build, transform } from 'esbuild'

const CLIENT_BUDGET_BYTES = 100_000
/** The client holds this string where its stylesheet goes, and adds it to the page in an effect. */
const STYLESHEET_MARK = '"__STYLESHEET__"'

const root = join(import.meta.dirname, '..')
const { name } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

rmSync(join(root, 'dist'), { recursive: true, force: true })
execFileSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), '-p', root], { stdio: 'inherit' })

/**
 * esbuild names a CSS module's classes after its file. The prefix keeps ours apart from another plugin's.
 * @type {import('esbuild').Plugin}
 */
const prefixedClasses = {
  name: 'prefixed-classes',
  setup({ onResolve, onLoad }) {
    const filter = /\.module\.css$/
    onResolve({ filter }, ({ resolveDir, path }) => {
      const file = join(resolveDir, path)
      return { path: join(dirname(file), `gpt${basename(file)}`), pluginData: file }
    })
    onLoad({ filter }, ({ pluginData }) => ({ contents: readFileSync(pluginData), loader: 'local-css' }))
  },
}

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  metafile: true,
  entryPoints: [join(root, 'client/index.ts')],
  outdir: join(root, 'dist'),
  bundle: true,
  write: false,
  format: 'cjs',
  target: 'es2023',
  charset: 'utf8',
  external: ['react'],
  plugins: [prefixedClasses],
  // Identifiers are minified in a second pass, which leaves the class names alone.
  minifyWhitespace: true,
  minifySyntax: true,
})
/** @param {string} extension */
const output = (extension) => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? ''
const styled = output('.js').replace(STYLESHEET_MARK, () => JSON.stringify(output('.css')))
const { code } = await transform(styled, { minify: true, format: 'cjs', charset: 'utf8' })
const client = `window.__ModuleLoader__.load({id:${JSON.stringify(name)},factory:(require)=>{const module={exports:{}};
${code}return module.exports}})
`
const bytes = gzipSync(client).length
if (bytes > CLIENT_BUDGET_BYTES) throw new Error(`The client is ${bytes} bytes gzipped, over ${CLIENT_BUDGET_BYTES}.`)
writeFileSync(join(root, 'dist/client.js'), client)

// The licences of the bundled libraries ask to travel with their code.
const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
)
const notices = [...libraries].flatMap((library) =>
  readdirSync(join(root, library))
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => `## ${library.split('node_modules/').at(-1)}\n\n${readFileSync(join(root, library, file), 'utf8')}`),
)
writeFileSync(join(root, 'dist/client.licenses.md'), notices.join('\n'))
console.error(`Built dist/. The client is ${(bytes / 1000).toFixed(1)} kB gzipped.`)
