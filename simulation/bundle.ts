/** Bundles the product with the simulated world at its edges, so that the product itself needs no hooks. */
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';
import type { simulate } from './night.ts';

/** `from` must occur once in the file. */
export type Edit = { file: string; from: string; to: string };

/** Who imports what, and the file of `world/` that they get instead. */
const STAND_INS: [importer: RegExp, path: RegExp, standIn: string][] = [
  [/^runner\/(watch|rounds|tasks|link)\//, /^node:timers\/promises$/, 'clock'],
  [/^runner\/(journal\/journal|watch\/(incidents|prompt))|^packages\/control\/ids/, /^node:crypto$/, 'dice'],
  [/^runner\/(journal\/journal|host\/files|tasks\/store)/, /^node:fs$/, 'disk'],
  [/^runner\/tasks\/store/, /\/git\.ts$/, 'git'],
  [/^runner\/tasks\/task-ref/, /\/objects\.ts$/, 'git'],
  [/^runner\/watch\/(observer|prompt)/, /^@steward\/agents$/, 'agents'],
  [/^runner\/watch\/death/, /\/(launch|worktree)\.ts$/, 'agents'],
  [/^runner\/link\//, /^ws$/, 'wire'],
  [/^packages\/control\/notify\//, /\/carriers\.ts$/, 'chat'],
];

/** A short night would never reach the real figure. */
const COMPACT_SOON: Edit = {
  file: 'runner/journal/journal.ts',
  from: 'COMPACT_AFTER_ENTRIES = 500',
  to: 'COMPACT_AFTER_ENTRIES = 3',
};

function applyEdit(source: string, { file, from, to }: Edit): string {
  const parts = source.split(from);
  if (parts.length !== 2) throw new Error(`The simulation edits ${file}, which no longer has this once: ${from}`);
  return parts.join(to);
}

function inWorld(root: string, edits: Edit[]): Plugin {
  return {
    name: 'world',
    setup({ onResolve, onLoad }): void {
      onResolve({ filter: new RegExp(STAND_INS.map(([, what]) => what.source).join('|')) }, ({ importer, path }) => {
        const found = STAND_INS.find(([who, what]) => what.test(path) && who.test(relative(root, importer)));
        return found && { path: join(root, `simulation/world/${found[2]}.ts`) };
      });
      onLoad({ filter: new RegExp(`(${edits.map(({ file }) => file).join('|')})$`) }, ({ path }) => {
        const own = edits.filter(({ file }) => path === join(root, file));
        return { contents: own.reduce(applyEdit, readFileSync(path, 'utf8')), loader: 'ts' };
      });
    },
  };
}

/** `bugs` are planted in this bundle alone. */
export async function loadSimulation(root: URL, name: string, bugs: Edit[] = []): Promise<typeof simulate> {
  const folder = fileURLToPath(root);
  const outfile = join(folder, `.cache/simulation/${name}.js`);
  await build({
    ...{
      entryPoints: ['simulation/night.ts'],
      inject: ['simulation/world/globals.ts'],
      absWorkingDir: folder,
      outfile,
    },
    ...{ bundle: true, platform: 'node', format: 'esm', packages: 'external' },
    plugins: [inWorld(folder, [COMPACT_SOON, ...bugs])],
  });
  return (await import(pathToFileURL(outfile).href)).simulate;
}
