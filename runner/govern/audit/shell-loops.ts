/**
 * Finds shell loops that call an agent and have no limit.
 *
 * A limit is a counter or a clock that ends the loop, or an input that runs out. Waiting for the tests to pass, or for
 * the agent to say that it is done, is none: that is how a loop runs all night.
 */
import { type ArithmeticFor, parse, type SyntaxNode, type While } from 'unbash';
import { callsModel, commandsIn, nodesIn, programOf, SHELLS, unwrapped, wordsOf } from './shell.ts';

type Loop = While | ArithmeticFor;
export type Runaway = { offset: number; agent: string; limitOff: string | null };

const CLOCK = /\b(EPOCH)?SECONDS\b|\bdate\b[^)\n]*\+["']?%(s|H(%M)?)["']?\s*[)`]/;
const COMPARISON = /-(lt|le|gt|ge|eq|ne)\b|[<>]|[=!]=| = |\w--/;
/** `$MAX -gt 0`, with which a limit of 0 means none. */
const AGAINST_ZERO = /\b(\w+)[}"]* (?:-gt|-ne|-eq|-le|>|[=!]=) "?0\b/g;
const COUNTING = [
  /\b(\w+)(?:\+\+|--(?![\w-])|\s?[+-]=\s?\$?\w)/g,
  /\(\(\s*(?:\+\+|--)(\w+)/g,
  /\b(\w+) ?= ?[^\n;]{0,80}?\b\1\b[}"]*\s*[+-]/g,
];

const namesIn = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name = '']) => name);

/** What only grows as the loop goes round. One that is set back, such as failures in a row, ends nothing for sure. */
function countersIn(body: string): string[] {
  const setBack = namesIn(body, /(?<!\(\( ?)\b(\w+)=[01](?![\w.])/g);
  const clocks: string[] = [];
  for (const { 1: name = '', 2: value = '' } of body.matchAll(/\b(\w+)=([^\n;]*)/g)) {
    if (CLOCK.test(value) || namesIn(value, /(\w+)/g).some((other) => clocks.includes(other))) clocks.push(name);
  }
  return [...COUNTING.flatMap((pattern) => namesIn(body, pattern)), ...clocks].filter(
    (name) => !setBack.includes(name),
  );
}

const calls = (node: SyntaxNode, names: RegExp): boolean =>
  commandsIn(node).some(({ name }) => names.test(name?.value ?? ''));

const isCondition = (node: SyntaxNode): boolean =>
  node.type === 'TestCommand' ||
  node.type === 'ArithmeticCommand' ||
  (node.type === 'Command' && /^(\[|test|let|awk)$/.test(node.name?.value ?? ''));

/** Whether its input or its arguments run out, it ends after one round, or a person starts each round. */
function runsOut(loop: Loop): boolean {
  if (loop.type === 'While' ? calls(loop.clause, /^(read|getopts)$/) : loop.test) return true;
  const own = loop.body.commands.flatMap(({ command }) => (command.type === 'Command' ? [command] : []));
  const asksPerson = (words: string): boolean => /^read .*-\w*p /.test(words) && !words.includes(' -t');
  if (own.some((command) => asksPerson(wordsOf(command).join(' ')))) return true;
  return !calls(loop.body, /^continue$/) && own.some((command) => calls(command, /^(break|exit|return|shift)$/));
}

export function runawaysIn(text: string): Runaway[] {
  const all = nodesIn(parse(text));
  const sourceOf = ({ pos, end }: SyntaxNode): string => text.slice(pos, end);
  const functions = new Map(all.flatMap((node) => (node.type === 'Function' ? [[node.name.value, node.body]] : [])));
  const values = new Map<string, string>();
  for (const node of all.filter((one) => one.type === 'Assignment').sort((a, b) => b.pos - a.pos))
    values.set(
      node.name,
      sourceOf(node.value)
        .replace(/^[("']+|[)"']+$/g, '')
        .replace(/^\$\{\w+:?[-=](.*)\}$/, '$1'),
    );

  /** A node, and the functions that it calls. */
  function reach(node: SyntaxNode): SyntaxNode[] {
    const reached = new Set([node]);
    for (const one of reached)
      for (const { name } of commandsIn(one)) reached.add(functions.get(name?.value ?? '') ?? node);
    return [...reached];
  }

  function expanded(words: string[]): string[] {
    const [program = '', ...args] = unwrapped(words);
    const [, name = '', fallback] = /^\$\{?(\w+)(?::?-([^}]+))?/.exec(program) ?? [];
    const value = program.includes('/') ? program : (values.get(name) ?? fallback ?? program);
    return unwrapped([...value.trim().split(/\s+/), ...args]);
  }

  const leaves = (node: SyntaxNode): boolean =>
    calls(node, /^(break|return)$/) || reach(node).some((one) => calls(one, /^exit$/));

  /** For each way out of the loop, what it compares. */
  function guardsOf(loop: Loop): string[] {
    const ways = reach(loop.body)
      .flatMap(nodesIn)
      .flatMap((node): SyntaxNode[] => {
        if (node.type === 'If' || node.type === 'Elif') return leaves(node) ? [node.clause] : [];
        return node.type === 'AndOr' && leaves(node) ? [node] : [];
      });
    return [...(loop.type === 'While' ? [loop.clause] : []), ...ways].map((way) =>
      reach(way)
        .flatMap(nodesIn)
        .filter(isCondition)
        .map(sourceOf)
        .filter((one) => COMPARISON.test(one))
        .join('\n'),
    );
  }

  function runaway(loop: Loop): Runaway[] {
    const call = reach(loop)
      .flatMap(commandsIn)
      .map((command) => expanded(wordsOf(command)))
      .find(callsModel);
    if (!call || runsOut(loop)) return [];
    const counters = countersIn(reach(loop).map(sourceOf).join('\n'));
    const limits = guardsOf(loop).filter(
      (guard) => CLOCK.test(guard) || namesIn(guard, /(\w+)\b(?![}" ]*%)/g).some((name) => counters.includes(name)),
    );
    const isOff = (name: string): boolean => values.get(name) === '0' && !counters.includes(name);
    const offSwitches = limits.map((guard) => namesIn(guard, AGAINST_ZERO).find(isOff));
    if (offSwitches.includes(undefined)) return [];
    return [{ offset: loop.pos, agent: programOf(call), limitOff: offSwitches[0] ?? null }];
  }

  return all.flatMap((node): Runaway[] => {
    if (node.type === 'While' || node.type === 'ArithmeticFor') return runaway(node);
    const words = node.type === 'Command' ? wordsOf(node) : [];
    const [shell = '', flag = '', inline] = words.includes('timeout') ? [] : unwrapped(words);
    if (!SHELLS.test(programOf([shell])) || !/^-\w*c$/.test(flag) || !inline) return [];
    return runawaysIn(inline).map((found) => ({ ...found, offset: node.pos }));
  });
}
