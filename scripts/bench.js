/** `npm run bench -- NAME [--check]` prints a benchmark's figures. With `--check` it exits 1 when a target is missed. */
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { prepare, ROOT } from './prepare.js';
import { installAgents } from './test-tools.js';

const names = readdirSync(`${ROOT}/bench`);
const [name = '', ...options] = process.argv.slice(2);
if (!names.includes(name)) {
  console.error(`Name a benchmark: ${names.join(', ')}. For example: npm run bench -- watch --check`);
  process.exit(2);
}

await prepare(['node']);
await installAgents();
const { build } = await import('esbuild');
// Two folders below the root, as the testkit is, which finds the pinned agents from its own place.
const outdir = `${ROOT}/.cache/bench`;
const entryPoints = [`${ROOT}/bench/${name}/main.ts`];
await build({ entryPoints, outdir, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
process.exitCode =
  spawnSync(process.execPath, [`${outdir}/main.js`, ...options], { cwd: ROOT, stdio: 'inherit' }).status ?? 1;
