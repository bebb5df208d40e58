/**
 * Finds shell loops that call an agent and have no limit.
 *
 * A limit is a counter or a clock that ends the loop, or an input that runs out. Waiting for the tests to pass, or for
 * the agent to say that it is done, is none: that is how a loop runs all night.
 */
import { type ArithmeticFor, parse, type SyntaxNode, type While } from 'unbash';
import { callsModel, commandsIn, nodesIn, programOf, SHELLS, unwrapped, wordsOf } from './shell.ts';

export type Runaway = { offset: number; agent: string; limitOff: string | null };

const CLOCK = /\bSECONDS\b|\bEPOCHSECONDS\b|\bdate\b[^)\n]*%[sH]/;
const COMPARISON = /-(lt|le|gt|ge|eq|ne)\b|[<>]|[=!]=| = |\w--/;
const COUNTING = [
  /\b(\w+)(?:\+\+|--(?![\w-])|\s?[+-]=\s?\$?\w)/g,
  /\(\(\s*(?:\+\+|--)(\w+)/g,
  /\b(\w+) ?= ?[^\n;]{0,80}?\b\1\b[}"]*\s*[+-]/g,
];

const namesIn = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name = '']) => name);

/** What only grows as the loop goes round. One that is set back, such as failures in a row, ends nothing for sure. */
function countersIn(body: string): string[] {
  const setBack = namesIn(body, /(?<!\(\( ?)\b(\w+)=[01](?![\w.])/g);
  const clocks = body.split(/[\n;]/).flatMap((line) => (CLOCK.test(line) ? namesIn(line, /\b(\w+)=/g) : []));
  return [...COUNTING.flatMap((pattern) => namesIn(body, pattern)), ...clocks].filter(
    (name) => !setBack.includes(name),
  );
}

const leaves = (node: SyntaxNode): boolean =>
  commandsIn(node).some(({ name }) => /^(break|exit|return)$/.test(name?.value ?? ''));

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
    return unwrapped([...value.split(' '), ...args]);
  }

  /** The conditions on which the loop ends. */
  function guardsOf(loop: While | ArithmeticFor): string[] {
    const inner = reach(loop.body)
      .flatMap(nodesIn)
      .flatMap((node): SyntaxNode[] => {
        if (node.type === 'If' || node.type === 'Elif') return reach(node).some(leaves) ? [node.clause] : [];
        return node.type === 'AndOr' && reach(node).some(leaves) ? [node] : [];
      });
    return [...(loop.type === 'While' ? [loop.clause] : []), ...inner].map((node) =>
      reach(node).map(sourceOf).join('\n'),
    );
  }

  function runsOut(loop: While | ArithmeticFor): boolean {
    if (loop.type === 'ArithmeticFor' && loop.test) return true;
    const clause = loop.type === 'While' ? sourceOf(loop.clause) : '';
    const own = loop.body.commands.flatMap(({ command }) => (command.type === 'Command' ? [wordsOf(command)] : []));
    const isLastGo = ([program = '']: string[]): boolean => /^(break|exit|return|shift)$/.test(program);
    const asksPerson = commandsIn(loop.body)
      .map(wordsOf)
      .some(
        ([program, ...args]) => program === 'read' && args.some((word) => /^-\w*p$/.test(word)) && !args.includes('-t'),
      );
    const skips = commandsIn(loop.body).some(({ name }) => name?.value === 'continue');
    return /\b(read|getopts)\b/.test(clause) || asksPerson || (!skips && own.some(isLastGo));
  }

  function runaway(loop: While | ArithmeticFor): Runaway[] {
    const call = reach(loop)
      .flatMap(commandsIn)
      .map((command) => expanded(wordsOf(command)))
      .find(callsModel);
    if (!call || runsOut(loop)) return [];
    const counters = countersIn(reach(loop).map(sourceOf).join('\n'));
    const limits = guardsOf(loop).filter(
      (guard) =>
        COMPARISON.test(guard.replace(/\d?>&?\s*(\/dev\/null|\d\b(?<=&\d))/g, '')) &&
        (CLOCK.test(guard) || namesIn(guard, /([A-Za-z_]\w*)/g).some((name) => counters.includes(name))),
    );
    const offSwitches = limits.map((guard) =>
      namesIn(guard, /\b(\w+)[}"]* (?:-gt|-ne|-eq|-le|>|[=!]=) "?0\b/g).find(
        (name) => values.get(name) === '0' && !counters.includes(name),
      ),
    );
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
