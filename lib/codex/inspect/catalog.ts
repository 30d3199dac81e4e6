/** Codex's catalog of models. Models and efforts grow with each release, so none is named here. */
import { z } from 'zod'
import type { Model, ModelsResponse } from '../../contract/responses.ts'
import { logged, logOnce } from '../../system/log.ts'
import type { CodexProgram } from '../launch/program.ts'

const FRESH_MS = 5 * 60_000

const Entry = z.object({
  slug: z.string(),
  display_name: z.string().optional(),
  visibility: z.string().optional(),
  base_instructions: z.string().nullish(),
  priority: z.number().default(0),
  default_reasoning_level: z.string().nullish(),
  supported_reasoning_levels: z.array(z.object({ effort: z.string() })).default([]),
  service_tiers: z.array(z.object({ id: z.string(), name: z.string(), description: z.string() })).catch([]),
})

export interface CatalogModel extends Model {
  readonly visible: boolean
  /** The persona that Codex gives this model. */
  readonly instructions: string | null
}

export class Catalog {
  readonly #program: CodexProgram
  #models: Promise<CatalogModel[]> | undefined
  #staleAt = 0

  constructor(program: CodexProgram) {
    this.#program = program
  }

  /** In Codex's order. A stale list is served while the next one loads, so that no turn waits for it twice. */
  all(): Promise<CatalogModel[]> {
    if (this.#models && Date.now() < this.#staleAt) return this.#models
    this.#staleAt = Date.now() + FRESH_MS
    const loading = this.#load()
    this.#models ??= loading
    loading.then(
      () => {
        this.#models = loading
      },
      (error: unknown) => {
        if (this.#models === loading) this.#models = undefined
        else logOnce("Codex's list of models could not be refreshed", error)
      },
    )
    return this.#models
  }

  /** `undefined` for a model that is not listed, and when there is no list: neither stops a turn. */
  async find(slug: string | null): Promise<CatalogModel | undefined> {
    return (await this.#allOrNone()).find((model) => model.slug === slug)
  }

  /** What Codex is expected to choose when it is told `model`, or nothing. */
  async defaults(model: string | null): Promise<ModelsResponse['defaults']> {
    const { values } = this.#program.config()
    const first = async (): Promise<string | null> =>
      (await this.#allOrNone()).find(({ visible }) => visible)?.slug ?? null
    const chosen = model ?? values.model ?? (await first())
    return {
      model: chosen,
      reasoning: values.model_reasoning_effort ?? (await this.find(chosen))?.defaultReasoning ?? null,
    }
  }

  #allOrNone(): Promise<CatalogModel[]> {
    return this.all().catch(logged("Codex's list of models could not be read", []))
  }

  async #load(): Promise<CatalogModel[]> {
    const invocation = { launch: this.#program.launch(), command: ['debug', 'models'] }
    const { models } = await this.#program.json(z.object({ models: z.array(Entry) }), invocation)
    return models
      .sort((a, b) => a.priority - b.priority)
      .map((entry) => ({
        slug: entry.slug,
        displayName: entry.display_name ?? entry.slug,
        defaultReasoning: entry.default_reasoning_level ?? null,
        reasoningLevels: entry.supported_reasoning_levels.map(({ effort }) => effort),
        serviceTiers: entry.service_tiers,
        visible: entry.visibility === 'list',
        instructions: entry.base_instructions ?? null,
      }))
  }
}
