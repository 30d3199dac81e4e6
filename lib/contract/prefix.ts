/** Where the routes are on DSH's server. It stands alone, so that the panel can import it without zod. */
export const ROUTE_PREFIX = '/api/codex-bridge'
