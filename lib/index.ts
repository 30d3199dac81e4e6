/** DSH entry. */

export const name = 'dsh-codex-bridge'

export function apply(): void {}
