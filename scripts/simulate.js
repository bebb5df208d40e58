/** `npm run simulate -- [--seeds N] [--from S] [--seed S]`: see docs/evidence.md. */
import { pathToFileURL } from 'node:url';
import { prepare, ROOT } from './prepare.js';

await prepare(['client']);
const { build } = await import('esbuild');
// Two folders below the root, as the fixtures are, which find the migrations from their own place.
const outfile = `${ROOT}/.cache/simulation/command.js`;
const entryPoints = [`${ROOT}/simulation/command.fixture.ts`];
await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
await import(pathToFileURL(outfile).href);
