/**
 * Joins the client's chunks in the browser. DSH loads one file for a plugin, so the build puts this code and the
 * chunks that are needed at once into that file. The host serves the other chunks when they are first imported.
 */
import { ROUTE_PREFIX } from '../../../lib/contract/prefix.ts'

interface Module {
  exports: unknown
}
type Require = (id: string) => unknown
type ImportLater = (name: string, id: string) => Promise<unknown>
/** CommonJS modules by id. An id holds a hash of the code, so the chunks of two builds are never mixed. */
type Chunks = Record<string, (module: Module, require: Require, importLater: ImportLater) => void>

/** Runs the chunk `entry`, and returns its exports. */
export function link(chunks: Chunks, entry: string, requireFromDsh: Require): unknown {
  const modules = new Map<string, Module>()
  let failures = 0

  function require(id: string): unknown {
    const run = chunks[id]
    if (!run) return requireFromDsh(id)
    let module = modules.get(id)
    if (!module) {
      module = { exports: {} }
      run(module, require, importLater)
      modules.set(id, module)
    }
    return module.exports
  }

  async function importLater(name: string, id: string): Promise<unknown> {
    // A browser remembers that an address failed to import, so the next attempt needs another one.
    const url = new URL(`.${ROUTE_PREFIX}/script?name=${name}&attempt=${failures}`, document.baseURI)
    try {
      if (!chunks[id]) Object.assign(chunks, (await import(url.href)).default)
    } catch (error) {
      failures++
      throw error
    }
    if (!chunks[id]) throw new Error(`The plugin was updated after this page loaded. Reload it to get "${name}".`)
    return require(id)
  }

  return require(entry)
}
