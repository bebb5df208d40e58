/** The shell text that a command leads to: after `sh -c`, in package.json, in a Makefile, or in a file of its own. */
import { normalize } from 'node:path/posix';
import type { Place } from './rules.ts';
import { programOf, SHELLS } from './shell.ts';
import { lineAt, type Tree } from './tree.ts';

export type Script = Place & {
  text: string;
  kind: 'inline' | 'package' | 'recipe' | 'file';
  /** What its shell was started with, such as `-e`. */
  options: string;
};

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

export function packageScripts(tree: Tree, file = 'package.json'): Map<string, Script> {
  const source = tree.read(file) ?? '{}';
  let scripts: [string, unknown][];
  try {
    scripts = Object.entries(JSON.parse(source).scripts ?? {});
  } catch {
    return new Map();
  }
  const start = source.indexOf('"scripts"');
  const lineOf = (name: string): number => lineAt(source, source.indexOf(JSON.stringify(name), start));
  return new Map(
    scripts.map(([name, text]) => [
      name,
      { file, line: lineOf(name), text: String(text), kind: 'package', options: '' },
    ]),
  );
}

const RULE = /^([^\s:=#][^:=#\n]*):(?![:=])([^\n]*)((?:\n(?:\t(?:\\\n|.)*|#.*|(?=\n)))*)/gm;

/** Each line of a recipe has a shell of its own, and one that starts with `-` may fail. */
export function makeRules(tree: Tree, file: string): { targets: string[]; needs: string[]; recipe: Script }[] {
  const source = tree.read(file) ?? '';
  return [...source.matchAll(RULE)].map(({ 1: targets = '', 2: rest = '', 3: lines = '', index }) => {
    const [needs = '', ...inline] = rest.replace(/#.*/, '').split(';');
    const text = `${inline.length > 0 ? `\t${inline.join(';')}` : ''}${lines}`
      .replaceAll('$$', '$')
      .replace(/^\t([@+ \t-]*)((?:\\\n|.)*)/gm, (_, marks: string, command: string) =>
        /^(#|$)/.test(command) ? '' : `(${command.replace(/\s#[^'"]*$/, '')})${marks.includes('-') ? ' || true' : ''}`,
      );
    const recipe: Script = { file, line: lineAt(source, index), text, kind: 'recipe', options: '-e' };
    return { targets: targets.trim().split(/\s+/), needs: needs.match(/\S+/g) ?? [], recipe };
  });
}

export function shellFile(tree: Tree, file: string, options = ''): Script | null {
  const text = tree.read(file);
  if (text === null) return null;
  const shebang = /^#!.*\b(?:ba|z|da|k)?sh\b(.*)/.exec(text);
  if (!shebang && !/\.(ba|z)?sh$/.test(file)) return null;
  return { file, line: 1, text, kind: 'file', options: `${options} ${shebang?.[1] ?? ''}` };
}

/** With any other flag, such as --filter, the script that runs is not the one here. */
const QUIET_FLAG = /^(-s|--silent|--if-present|--no-print-directory)$/;

function inPackage(tree: Tree, [tool, ...args]: string[]): Script[] | null {
  const own = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  const words = own.filter((word) => !QUIET_FLAG.test(word));
  const isNamed = /^run(-script)?$/.test(words[0] ?? '');
  const name = words[isNamed ? 1 : 0] ?? '';
  if (words.some((word) => word.startsWith('-'))) return null;
  if (!isNamed && (tool === 'bun' || (tool === 'npm' && name !== 'test'))) return null;
  const scripts = packageScripts(tree);
  if (!scripts.has(name)) return own.includes('--if-present') ? [] : null;
  return [`pre${name}`, name, `post${name}`].flatMap((step) => scripts.get(step) ?? []);
}

function inMakefile(tree: Tree, args: string[]): Script[] | null {
  const rules = MAKEFILES.flatMap((name) => makeRules(tree, name));
  const goals = new Set(args.filter((word) => !QUIET_FLAG.test(word)));
  const recipes: Script[] = [];
  for (const goal of goals) {
    const own = rules.filter(({ targets }) => targets.includes(goal));
    if (own.length === 0) return null;
    for (const need of own.flatMap(({ needs }) => needs)) goals.add(need);
    recipes.push(...own.map(({ recipe }) => recipe));
  }
  return recipes.length > 0 ? recipes : null;
}

function inShell(tree: Tree, args: string[], from: Place): Script | null {
  const first = args.findIndex((word) => !/^([-+]|pipefail$|errexit$)/.test(word));
  const [options, operand] = [args.slice(0, first).join(' '), args[first]];
  if (operand === undefined || /(^| )-\w*n\b/.test(options)) return null;
  if (/(^| )-[a-z]*c/.test(options)) return { ...from, text: operand, kind: 'inline', options };
  return shellFile(tree, normalize(operand), options);
}

/** Null where the command is a program in its own right, or where it cannot be told what would run. */
export function scriptsBehind(tree: Tree, words: string[], { file, line }: Place): Script[] | null {
  const [program, args] = [programOf(words), words.slice(1)];
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) return inPackage(tree, [program, ...args]);
  if (program === 'make') return inMakefile(tree, args);
  const script = SHELLS.test(program)
    ? inShell(tree, args, { file, line })
    : words[0]?.includes('/') && shellFile(tree, normalize(words[0]));
  return script ? [script] : null;
}

/** Only a file of its own, or a recipe, has lines that are the file's. */
export const placeIn = ({ file, line, text, kind }: Script, offset: number): Place => ({
  file,
  line: kind === 'file' || kind === 'recipe' ? line + lineAt(text, offset) - 1 : line,
});
