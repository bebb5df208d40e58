/**
 * Bundles everything but the web app into dist/, and packs the runner's archive from that. Each program is one file that is swapped in whole,
 * so a Steward that is running never meets half of a new build.
 */
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { build } from 'esbuild';
import { downloadsOf } from './archive/pack.js';

/** What the command imports only when it needs to, as it is written there and as it is named in dist/. */
const LOADED_LATE = new Map([
  ['../up/up.ts', './up.js'],
  ['@steward/runner', './runner.js'],
]);

/** @type {import('esbuild').Plugin} */
const loadLate = {
  name: 'load-late',
  setup(bundler) {
    bundler.onResolve({ filter: /up\.ts$|runner$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' && LOADED_LATE.has(path) ? { path: LOADED_LATE.get(path), external: true } : undefined,
    );
  },
};

/** Libraries of many small modules, which Node takes longer to find and link than to run. */
const BUNDLED = /^(zod|better-auth|@orpc|luxon|yaml)(\/|$)/;

/** @type {import('esbuild').Plugin} */
const leaveOtherLibraries = {
  name: 'leave-other-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) => {
      const isOwn = kind === 'entry-point' || path.startsWith('@steward/');
      const isForBundled = relative('.', importer).startsWith('node_modules');
      return isOwn || isForBundled || BUNDLED.test(path) ? undefined : { external: true };
    });
  },
};

/** @satisfies {import('esbuild').BuildOptions} */
const common = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  outdir: 'dist',
  write: false,
  // So that a library is known by its path, even where node_modules is a link.
  preserveSymlinks: true,
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
  },
};

const results = await Promise.all([
  // With its libraries inside, the command starts several times faster, and a work host needs nothing else.
  build({
    ...common,
    entryPoints: {
      cli: 'apps/cli/main.ts',
      runner: 'runner/index.ts',
      'demo-host': 'apps/cli/demo/host.ts',
      'demo-agent': 'apps/cli/demo/agent/main.ts',
    },
    // They run programs that lie beside their own files.
    external: ['open', 'node-pty'],
    plugins: [loadLate],
  }),
  build({
    ...common,
    entryPoints: { up: 'apps/cli/up/up.ts', database: 'packages/db/embedded/main.ts' },
    plugins: [leaveOtherLibraries],
  }),
]).catch(() => process.exit(1));

const programs = results.flatMap(({ outputFiles }) => outputFiles ?? []);
for (const { path, contents } of [...programs, ...downloadsOf(programs)]) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, contents);
  renameSync(`${path}.new`, path);
}
