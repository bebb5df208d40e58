import type { Command } from 'commander';
import { define, defineGroup } from '../commands/define.ts';
import { stewardHome } from '../home.ts';
import { type Format, print, remark } from '../output.ts';
import { describePairing, type PairOptions, pair } from './pair.ts';
import { runRunner } from './run.ts';

export function addHostCommands(program: Command): Command {
  const runner = defineGroup(program, 'runner', 'Set up and run the runner on this host', 'steward runner check');
  define(runner, 'pair <url> <code>', 'Pair this host', 'steward runner pair https://steward.example.com CODE')
    .option('--name <name>', 'its name')
    .option('--laptop', 'it may sleep')
    .option('--replace', 'pair a home that has belonged to another Steward')
    .action(async (url: string, code: string, options: Format & PairOptions) => {
      const { pairing, isNew } = await pair(stewardHome(), url, code, options);
      print(options, { url: pairing.url, runnerId: pairing.runnerId, name: pairing.name, isNew }, () =>
        describePairing(pairing, isNew),
      );
      remark('Start it with `steward runner run`.');
    });
  define(runner, 'run', 'Run the runner in this terminal', 'steward runner run').action(runRunner);
  return runner;
}
