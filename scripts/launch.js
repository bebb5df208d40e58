/**
 * Finds or makes a compiled Steward, and runs it. Like all that it imports, this file needs no dependency.
 *
 * A checkout is compiled in place, and a tarball of a compiled checkout runs as it is. Any other install has only source,
 * under a node_modules folder that Next will not build in and that may be read-only: a copy is compiled in the user's cache.
 *
 * npm cannot do this for us. A script named `prepack`, `prepare` or `build` makes `npm install -g git+URL` leave a dead link.
 */
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { optimiseLate } from './optimise-late.js';
import { isCompiled, prepare, ROOT } from './prepare.js';
import { refresh, sourceDigest } from './staleness.js';

/**
 * @param {string} installed
 * @param {string} cache
 * @returns {string} the folder in which that install is compiled
 */
export const copyOf = (installed, cache) =>
  join(cache, 'steward', createHash('sha256').update(installed).digest('hex').slice(0, 12));

/** @returns {Promise<string>} */
async function copyToCache() {
  const copy = copyOf(ROOT, process.env.XDG_CACHE_HOME || join(homedir(), '.cache'));
  /** @param {string} folder */
  const sourceIn = (folder) => readdirSync(folder).filter((name) => !['node_modules', '.cache'].includes(name));
  await refresh({ root: copy, name: 'copy', stamp: 'source.sha256', digest: sourceDigest(ROOT, ['.']) }, async () => {
    console.error(`Steward was installed as source, so it is compiled once, in ${copy}.`);
    for (const name of sourceIn(copy)) rmSync(join(copy, name), { recursive: true });
    for (const name of sourceIn(ROOT)) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  });
  return copy;
}

/**
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function launch(args) {
  const command = args.find((arg) => !arg.startsWith('-'));
  const servesPages =
    ['up', 'demo', 'server'].includes(command ?? '') && !args.includes('--help') && !args.includes('-h');
  /** @type {import('./prepare.js').Part[]} */
  const parts = servesPages ? ['node', 'web'] : ['node'];
  const isInstalled = ROOT.split(sep).at(-2) === 'node_modules';
  let root = ROOT;
  if (!isInstalled || !isCompiled(parts)) {
    if (isInstalled) root = await copyToCache();
    await prepare(parts, root);
  }
  // WebAssembly's optimising compiler keeps a command waiting for the HTTP parser of `fetch`. On Prisma's query compiler it
  // leaves memory behind that every fork of git or tmux pays for. A server, which is mostly queries, keeps it.
  if (command !== 'server') {
    setFlagsFromString('--liftoff-only');
    optimiseLate();
  }
  await import(pathToFileURL(join(root, 'dist/cli.js')).href);
}
