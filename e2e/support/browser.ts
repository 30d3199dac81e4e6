// Which Chromium the tests drive.
import { findChromium } from '../../scripts/programs.js'

/** With no path, Playwright takes its own build. */
export const launchOptions = {
  executablePath: findChromium(),
  args: ['--disable-background-networking', '--disable-component-update', '--disable-sync'],
}
