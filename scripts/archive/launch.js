/** The archive's `scripts/launch.js`. An archive is compiled already. */
import { setFlagsFromString } from 'node:v8';

/** @returns {Promise<void>} */
export async function launch() {
  setFlagsFromString('--liftoff-only');
  await import(new URL('../dist/cli.js', import.meta.url).href);
}
