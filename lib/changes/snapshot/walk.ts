/** Walks the files that a shadow's index does not hold. Nested repositories are walked like any folder. */
import type { Stats } from 'node:fs'
import { logOnce } from '../../system/log.ts'
import { type Disk, isFileOrLink } from '../disk.ts'
import { NoSnapshot } from '../gaps.ts'
import { listParents, type Name } from '../names.ts'
import { visitAll } from '../pace.ts'
import type { Shadow } from './shadow.ts'

/** Why a file or a folder is left out of a snapshot. */
export type Omission = 'ignored' | 'large_file' | 'large_folder' | 'unreadable'

export interface WalkRules {
  readonly maxFiles: number
  readonly maxBytes: number
  readonly maxFileBytes: number
  /** Names that are not looked at. */
  readonly skipped?: ReadonlyMap<Name, unknown>
  /** Whether this folder may be left out when a limit is passed. */
  canOmit(folder: Name): boolean
}

export class Walk {
  readonly files = new Map<Name, Stats>()
  readonly folders = new Set<Name>()
  readonly omitted = new Map<Name, Omission>()
  readonly #shadow: Shadow
  readonly #disk: Disk
  readonly #rules: WalkRules
  #bytes = 0

  constructor(shadow: Shadow, disk: Disk, rules: WalkRules) {
    this.#shadow = shadow
    this.#disk = disk
    this.#rules = rules
  }

  /** Takes one name, ignored or not. Gives what is in it, if it is a folder. */
  add(name: Name): Name[] {
    try {
      const stats = this.#disk.stat(name)
      if (stats === undefined || this.files.has(name) || this.folders.has(name)) return []
      if (stats.isDirectory()) {
        const children = this.#disk.list(name)
        if (name !== '') this.folders.add(name)
        return children
      }
      if (!isFileOrLink(stats)) this.omitted.set(name, 'unreadable')
      else if (stats.size > this.#rules.maxFileBytes) this.omitted.set(name, 'large_file')
      else {
        this.files.set(name, stats)
        this.#bytes += stats.size
      }
    } catch (error) {
      logOnce('A snapshot left out a file that it could not read', error)
      this.omitted.set(name, 'unreadable')
    }
    return []
  }

  /** Takes all that is not ignored, a level at a time, because git is asked once for each level. */
  async descend(roots: readonly Name[]): Promise<void> {
    this.#keepLimits()
    for (let level = roots; level.length > 0; ) {
      const names = level.filter((name) => !this.#shadow.isExcluded(name) && !this.#rules.skipped?.has(name))
      const ignored = await this.#shadow.findIgnored(names.filter((name) => name !== ''))
      const next: Name[][] = []
      let dropped: Name[] = []
      await visitAll(names, (name) => {
        if (this.files.has(name) || dropped.some((folder) => name.startsWith(`${folder}/`))) return
        if (ignored.has(name)) this.omitted.set(name, 'ignored')
        else next.push(this.add(name))
        dropped = dropped.concat(this.#keepLimits())
      })
      level = next.flat().filter((name) => !dropped.some((folder) => name.startsWith(`${folder}/`)))
    }
  }

  /** Leaves out the largest folders until the rest fits, and names them. */
  #keepLimits(): Name[] {
    const { maxFiles, maxBytes, canOmit } = this.#rules
    if (this.files.size + this.folders.size <= maxFiles && this.#bytes <= maxBytes) return []
    const omissible = new Set([...this.folders].filter(canOmit))
    const weights = new Map<Name, number>()
    for (const name of [...this.files.keys(), ...this.folders]) {
      const folder = listParents(name).find((parent) => omissible.has(parent))
      const weight = 1 / maxFiles + (this.files.get(name)?.size ?? 0) / maxBytes
      if (folder !== undefined) weights.set(folder, (weights.get(folder) ?? 0) + weight)
    }
    const [largest, weight = 0] = [...weights].sort((a, b) => b[1] - a[1])[0] ?? []
    // To leave out one small folder after another would take long, and save little.
    if (largest === undefined || weight < 0.05) throw new NoSnapshot('over_limit')
    for (const names of [this.files, this.folders, this.omitted]) {
      for (const name of names.keys()) if (`${name}/`.startsWith(`${largest}/`)) names.delete(name)
    }
    this.#bytes = this.files.values().reduce((sum, { size }) => sum + size, 0)
    this.omitted.set(largest, 'large_folder')
    return [largest, ...this.#keepLimits()]
  }
}
