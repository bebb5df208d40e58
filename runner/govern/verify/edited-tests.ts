/** The changes that could make a gate easier to pass. They are reported, and are no violation unless they are forbidden. */
import { basename, normalize } from 'node:path';
import { flagOf, type Gate } from '@steward/core';
import type { Git } from '../../host/git.ts';
import type { Change } from './changes.ts';
import { editedGateFiles } from './gate-files.ts';
import { orNull } from './paths.ts';

/** A new test weakens nothing, but a new one of these changes how the old ones run. */
const STEERS_TESTS =
  /(^|\/)(__mocks__\/|(conftest\.py|pytest\.ini|tox\.ini|\.rspec)$|(phpunit\.xml|\.mocharc)[^/]*$|\w+\.(config|conf|setup|workspace)\.\w+$)/;
const INTERPRETER = /^((ba|da|z)?sh|node|tsx|python[\d.]*|ruby|perl|php)$/;
const MANIFESTS_READ = 50;

const scriptOf = ({ argv: [program, first = program] }: Gate): string =>
  normalize(INTERPRETER.test(basename(program)) ? first : program);

async function testScriptsIn(git: Git, commit: string, path: string, gates: Gate[]): Promise<string> {
  const manifest = (await git.ask(['cat-file', 'blob', `${commit}:${path}`])) ?? '';
  const words = new Set(['test', ...gates.flatMap(({ argv }) => argv.flatMap((word) => word.split(/\s+/)))]);
  const isRun = (name: string): boolean => words.has(name) || words.has(name.replace(/^(pre|post)|:.*$/g, ''));
  const scripts = Object.entries(orNull(() => JSON.parse(manifest).scripts) ?? {});
  return JSON.stringify(scripts.filter(([name]) => isRun(name)).sort());
}

export async function editedTestsIn(
  { git, base, candidate }: { git: Git; base: string; candidate: string },
  changes: Change[],
  gates: Gate[],
): Promise<string[]> {
  const scripts = new Set(gates.map(scriptOf));
  const isTest = ({ path, how }: Change): boolean =>
    scripts.has(path) || (flagOf(path, null) === 'test' && (how !== 'added' || STEERS_TESTS.test(path)));
  const changed = changes.map(({ path }) => path);
  const behindGates = await editedGateFiles({ git, base, candidate }, changed, gates);
  const edited = new Set([...changes.filter(isTest).map(({ path }) => path), ...behindGates]);
  const manifests = changes.filter(({ path, how }) => how === 'modified' && basename(path) === 'package.json');
  for (const { path } of manifests.slice(0, MANIFESTS_READ)) {
    const [before, after] = await Promise.all([base, candidate].map((at) => testScriptsIn(git, at, path, gates)));
    if (before !== after) edited.add(path);
  }
  return [...edited].sort();
}
