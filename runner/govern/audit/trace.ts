/** Follows a command through every script that it leads to, as a tree of steps. */
import { type Command, type ParsedScript, parse } from 'unbash';
import type { Place } from './rules.ts';
import { placeIn, type Script, scriptsBehind } from './scripts.ts';
import { commandsIn, unwrapped, wordsOf } from './shell.ts';
import type { Tree } from './tree.ts';

/** Scripts can call each other in a ring. Past this many, a command counts as a program of which nothing is known. */
const SCRIPTS_FOLLOWED = 50;

export type TracedScript = Script & { syntax: ParsedScript; steps: Map<Command, Step> };
export type Step = Place & { words: string[]; scripts: TracedScript[] | null };

export function trace(tree: Tree, argv: string[], place: Place): Step {
  let left = SCRIPTS_FOLLOWED;

  function enter(script: Script): TracedScript {
    const syntax = parse(script.text);
    const commands = commandsIn(syntax);
    const movesAway = commands.some(
      ({ name, args }) => name?.value === 'cd' && !/dirname|toplevel/.test(args[0]?.text ?? ''),
    );
    const stepOf = (command: Command): Step => step(wordsOf(command), placeIn(script, command.pos), !movesAway);
    return { ...script, syntax, steps: new Map(commands.map((command) => [command, stepOf(command)])) };
  }

  function step(typed: string[], at: Place, isAtRoot: boolean): Step {
    const words = unwrapped(typed);
    const scripts = isAtRoot && left > 0 ? scriptsBehind(tree, words, at) : null;
    left -= scripts?.length ?? 0;
    return { ...at, words, scripts: scripts?.map(enter) ?? null };
  }

  return step(argv, place, true);
}

export const scriptsUnder = ({ scripts }: Step): TracedScript[] =>
  (scripts ?? []).flatMap((script) => [script, ...[...script.steps.values()].flatMap(scriptsUnder)]);

export const stepsUnder = (step: Step): Step[] => [
  step,
  ...scriptsUnder(step).flatMap(({ steps }) => [...steps.values()]),
];
