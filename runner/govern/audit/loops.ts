/** Looks through a repository's scripts for loops that call an agent and have no limit. */
import { basename } from 'node:path/posix';
import { isScalar, parseDocument, visit } from 'yaml';
import type { Finding, Place } from './rules.ts';
import { MAKEFILES, makeRules, packageScripts, placeIn, type Script, shellFile } from './scripts.ts';
import { type Runaway, runawaysIn } from './shell-loops.ts';
import { lineAt, type Tree } from './tree.ts';

const NAMES_AGENT = /claude|codex|aider|gemini|opencode|cursor-agent/;
const SHELL_FILE = /(^|\/)[^./]+$|\.(ba|z)?sh$/;
const WORKFLOW = /^\.github\/.*\.ya?ml$/;
const OTHER_LANGUAGE = /\.(py|[cm]?[jt]s|ps1)$/;

function workflowSteps(file: string, source: string): Script[] {
  const steps: Script[] = [];
  visit(parseDocument(source), {
    Pair(_, { key, value }): void {
      if (!isScalar(key) || key.value !== 'run' || !isScalar(value)) return;
      const line = lineAt(source, value.range?.[0] ?? 0) + (value.type === 'BLOCK_LITERAL' ? 1 : 0);
      steps.push({ file, line, text: String(value.value), kind: 'file', options: '-e' });
    },
  });
  return steps;
}

function shellScriptsIn(tree: Tree, file: string, source: string): Script[] {
  if (basename(file) === 'package.json') return [...packageScripts(tree, file).values()];
  if (MAKEFILES.includes(basename(file))) return makeRules(tree, file).map(({ recipe }) => recipe);
  if (WORKFLOW.test(file)) return source.includes('timeout-minutes:') ? [] : workflowSteps(file, source);
  return [shellFile(tree, file) ?? []].flat();
}

/** A loop with no condition, and the lines that are indented under it. */
const ENDLESS = /^([ \t]*)(?:while ?\(? ?(?:\$?true|1) ?\)?|for ?\(;;\)) ?[:{].*((?:\n(?:\1[ \t].*|(?=\n)))*)/gim;
const STARTS_AGENT =
  /(?:\b(?:run|call|check_call|check_output|Popen|system|spawn|exec|execa|execFile)(?:Sync)?\(\s{0,40}\[?\s{0,40}f?["'`]|\| |^[ \t]+(?=\w+ (?:-|exec)))(claude|codex)\b(?!["', ]+--version)/m;
const HAS_LIMIT = /\bif\b.*( [<>]=? | -(ge|gt) |===? ?max)|\binput\(|\bquestion\(|Read-Host/i;

/** These languages are not parsed, so only the plainest case is told. */
const runawaysInOther = (source: string): Runaway[] =>
  [...source.matchAll(ENDLESS)].flatMap(({ 2: body = '', index }) => {
    const agent = STARTS_AGENT.exec(body)?.[1];
    return agent && !HAS_LIMIT.test(body) ? [{ offset: index, agent, limitOff: null }] : [];
  });

const findingOf = (place: Place, { agent, limitOff }: Runaway): Finding => ({
  rule: 'unbounded-loop',
  ...place,
  message: limitOff
    ? `This loop calls ${agent}, and its limit is off unless someone sets ${limitOff}.`
    : `This loop calls ${agent}, and no counter or clock ends it.`,
  fix: `${limitOff ? 'Give it a default above 0' : 'Count its rounds'}, or replace it with \`steward govern run\`.`,
});

export const loopsInScript = (script: Script): Finding[] =>
  runawaysIn(script.text).map((found) => findingOf(placeIn(script, found.offset), found));

export function unboundedLoops(tree: Tree): Finding[] {
  const mayHoldScript = (file: string): boolean =>
    basename(file) === 'package.json' || [SHELL_FILE, WORKFLOW, OTHER_LANGUAGE].some((kind) => kind.test(file));
  return tree.paths.filter(mayHoldScript).flatMap((file) => {
    const source = tree.read(file) ?? '';
    if (!NAMES_AGENT.test(source)) return [];
    if (!OTHER_LANGUAGE.test(file)) return shellScriptsIn(tree, file, source).flatMap(loopsInScript);
    return runawaysInOther(source).map((found) => findingOf({ file, line: lineAt(source, found.offset) }, found));
  });
}
