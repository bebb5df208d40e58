#!/usr/bin/env node
// Written for any Node that can load a module, so that an old one gets a sentence instead of a syntax error.
import { readFileSync } from 'node:fs';

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const oldest = manifest.engines.node.replace('>=', '');
const args = process.argv.slice(2);

/** @param {string} problem */
function quit(problem) {
  console.error(`steward: ${problem}`);
  process.exit(1);
}

if (args.length === 1 && (args[0] === '--version' || args[0] === '-V')) {
  console.log(manifest.version);
} else if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
  quit(`Steward needs Node ${oldest} or newer, and this is ${process.versions.node}. Get one from https://nodejs.org.`);
} else {
  import('../scripts/launch.js').then(({ launch }) => launch(args)).catch((error) => quit(error.message));
}
