// DSH serves a package's client only when its host half is loaded.
export function apply() {}
