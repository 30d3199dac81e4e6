// Playwright's global set-up: every test runs the packed tarball, installed by `dsh plugin add`.
export { buildTemplate as default } from '../../scripted/dsh.ts'
