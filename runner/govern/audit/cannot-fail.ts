/** Whether a command exits with 0 whatever the code under it does. Whatever is not understood can fail. */
import type { Command, Statement, SyntaxNode } from 'unbash';
import type { Place } from './rules.ts';
import { placeIn } from './scripts.ts';
import { commandsIn, nodesIn, programOf, wordsOf } from './shell.ts';
import { type Step, stepsUnder, type TracedScript } from './trace.ts';

/** Why a command cannot fail. `hides` is whether a real check ran and its result was lost. Null: it can fail. */
type Excuse = Place & { why: string; hides: boolean };

const CHECKS_NOTHING = /^(true|:|echo|printf|sleep|pwd|date|cd|set|export|mkdir|touch|rm|tee)$/;
const FILTERS = /^(tee|cat|tail|head|sed|sort|uniq|tr|cut|wc)$/;
const NEVER_FAILS = /^--(exit-zero|no-exit-code|(issues-)?exit-code=0)$|^-Dmaven\.test\.failure\.ignore(=true)?$/;
const EMPTY_PROGRAM = /^\s*((process|sys)\.exit\(0?\)|exit\(0?\)|pass|0|(console\.log|print)\((["'])[^"']*\4\))?;?\s*$/;
const ALLOWS_NO_TESTS = /^--(passWithNoTests|pass-with-no-tests|no-tests=pass|suppress-no-test-exit-code)(=true)?$/;

function whyProgramPasses(words: string[]): string | null {
  const [program, first = '', second = ''] = [programOf(words), ...words.slice(1)];
  const flag = words.find((word) => NEVER_FAILS.test(word));
  if (flag) return `${flag} hides what it finds`;
  if (program === 'gofmt') return '`gofmt` exits with 0 although it lists files';
  if (CHECKS_NOTHING.test(program)) return `\`${program}\` checks nothing`;
  if (program === 'exit' && first === '0') return '`exit 0` checks nothing';
  if (words.length === 2 && /^--(version|help)$/.test(first)) return `\`${program} ${first}\` checks nothing`;
  const isInline = /^(node|python3?)$/.test(program) && /^-[ec]$/.test(first);
  return isInline && EMPTY_PROGRAM.test(second) ? `\`${program} ${first}\` checks nothing here` : null;
}

/** For parts of which any one would fail the whole. */
function ofAll(excuses: (Excuse | null)[], whenEmpty: Excuse): Excuse | null {
  if (excuses.includes(null)) return null;
  return excuses.find((excuse) => excuse?.hides) ?? excuses.at(-1) ?? whenEmpty;
}

function leavesWithFailure(command: Command): boolean {
  const [program = '', ...args] = wordsOf(command);
  if (program === 'exit') return args[0] !== '0';
  return /^(source|\.|eval|exec|kill)$/.test(program) || (program === 'trap' && args.join().includes('exit'));
}

function excuseOfScript(script: TracedScript): Excuse | null {
  const { syntax, steps, text } = script;
  const commands = commandsIn(syntax);
  const isHandedOver = (command: Command): boolean => command.name?.value === 'exec' && !!excuseOfNode(command);
  const settings = commands.map(wordsOf).filter(([program]) => program === 'set');
  const options = ` ${script.options} ${settings.flat().join(' ')}`;
  const stopsAtFailure = / -[a-z]*e|errexit/.test(options);
  const excuse = (node: SyntaxNode, why: string, hides = true): Excuse => ({
    ...placeIn(script, node.pos),
    why,
    hides,
  });
  const shown = (node: SyntaxNode): string => text.slice(node.pos, node.end).split('\n')[0]?.slice(0, 40) ?? '';

  function excuseOfList(all: readonly Statement[], holder: SyntaxNode): Excuse | null {
    const exit = all.findIndex(({ command }) => command.type === 'Command' && command.name?.value === 'exit');
    const statements = exit < 0 ? all : all.slice(0, exit + 1);
    const excuses = statements.map(excuseOfNode);
    const last = statements.at(-1);
    if (stopsAtFailure || !last || !excuses.at(-1) || !excuses.includes(null))
      return ofAll(excuses, excuse(holder, 'it runs nothing', false));
    return excuses.at(-1)?.hides
      ? (excuses.at(-1) ?? null)
      : excuse(last, `only its last command counts, and that is \`${shown(last)}\``);
  }

  function excuseOfNode(node: SyntaxNode): Excuse | null {
    switch (node.type) {
      case 'Statement':
        return node.background ? excuse(node, '`&` does not wait for the result') : excuseOfNode(node.command);
      case 'Redirected':
        return excuseOfNode(node.command);
      case 'Subshell':
      case 'BraceGroup':
      case 'For':
        return excuseOfList(node.body.commands, node);
      case 'Function':
        return excuse(node, 'it runs nothing', false);
      case 'If': {
        const branches = [node.then, ...node.elif.map(({ then }) => then), ...(node.else ? [node.else] : [])];
        const passes = branches.every((branch) => excuseOfList(branch.commands, branch));
        return passes ? excuse(node, 'no branch of its `if` fails') : null;
      }
      case 'AndOr':
        return node.commands.map(excuseOfNode).reduce((before, next, index) => {
          if (node.operators[index - 1] === '&&') return before && next && (before.hides ? before : next);
          const rescue = node.commands[index] ?? node;
          return before ?? (next && excuse(rescue, `\`|| ${shown(rescue)}\` hides a failure`));
        });
      case 'Pipeline': {
        const last = node.commands.at(-1);
        if (!last || node.prefixes.some(({ type }) => type === 'Negation')) return null;
        if (node.commands.length === 1) return excuseOfNode(last);
        const program = last.type === 'Command' ? programOf(wordsOf(last)) : '';
        if (options.includes('pipefail') || !FILTERS.test(program)) return null;
        return excuse(last, `\`| ${program}\` hides a failure, without \`set -o pipefail\``);
      }
      case 'Command': {
        const step = steps.get(node);
        if (node.name) return step ? excuseOfStep(step) : null;
        const runsSomething = nodesIn(node).some(({ type }) => type === 'CommandExpansion');
        return runsSomething ? null : excuse(node, 'it runs nothing', false);
      }
      default:
        return null;
    }
  }

  if (syntax.errors?.length || commands.some((one) => leavesWithFailure(one) && !isHandedOver(one))) return null;
  return excuseOfList(syntax.commands, syntax);
}

export function excuseOfStep({ file, line, words, scripts }: Step): Excuse | null {
  const why = whyProgramPasses(words);
  if (why) return { file, line, why, hides: words.some((word) => NEVER_FAILS.test(word)) };
  const absent = { file, line, why: 'its script is missing, which --if-present lets pass', hides: false };
  return scripts && ofAll(scripts.map(excuseOfScript), absent);
}

/** Where a flag lets a run with no tests pass, so that deleting them turns the gate green. */
export function allowanceOfNoTests(gate: Step): (Place & { flag: string }) | null {
  for (const { file, line, words } of stepsUnder(gate)) {
    const flag = words.find((word) => ALLOWS_NO_TESTS.test(word));
    if (flag) return { file, line, flag };
  }
  return null;
}
