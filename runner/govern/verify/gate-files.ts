/** The files that say what a gate does: its shell scripts, its Makefile, and its scripts in package.json. */
import { CONTRACT_FILE, type Gate } from '@steward/core';
import type { Git } from '../../host/git.ts';
import { MAKEFILES, type Script } from '../audit/scripts.ts';
import { programOf } from '../audit/shell.ts';
import { type Step, scriptsUnder, stepsUnder, trace } from '../audit/trace.ts';

/** A trace cannot wait for git, so it is made again until it has asked for no file that is still unread. */
async function traceAt(git: Git, commit: string, gates: Gate[]): Promise<Step[]> {
  const paths = new Set(await git.list(['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit]));
  const texts = new Map<string, string | null>();
  for (;;) {
    const unread = new Set<string>();
    const read = (path: string): string | null => {
      if (paths.has(path) && !texts.has(path)) unread.add(path);
      return texts.get(path) ?? null;
    };
    const steps = gates.map(({ argv }) => trace({ paths: [], read }, argv, { file: CONTRACT_FILE, line: 1 }));
    if (unread.size === 0) return steps;
    for (const path of unread) texts.set(path, await git.ask(['cat-file', 'blob', `${commit}:${path}`]));
  }
}

const scriptsOf = (steps: Step[], kind: Script['kind']): Script[] =>
  steps.flatMap(scriptsUnder).filter((script) => script.kind === kind);

const packageTextOf = (steps: Step[]): string => JSON.stringify(scriptsOf(steps, 'package').map(({ text }) => text));

/** A Makefile counts whole, since a variable anywhere in it can change a recipe. A package.json counts for its scripts only. */
export async function editedGateFiles(
  { git, base, candidate }: { git: Git; base: string; candidate: string },
  changed: string[],
  gates: Gate[],
): Promise<string[]> {
  const before = await traceAt(git, base, gates);
  const files = new Set(scriptsOf(before, 'file').map(({ file }) => file));
  if (before.flatMap(stepsUnder).some(({ words }) => programOf(words) === 'make')) {
    for (const name of MAKEFILES) files.add(name);
  }
  if (changed.includes('package.json') && scriptsOf(before, 'package').length > 0) {
    if (packageTextOf(before) !== packageTextOf(await traceAt(git, candidate, gates))) files.add('package.json');
  }
  return changed.filter((path) => files.has(path));
}
