import { AGENT_NAMES, type AgentName, EXIT_CODES, GOVERN_LIMITS, LIMITS, type Maker } from '@steward/core';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { define, wholeNumberFrom } from '../commands/define.ts';
import { Lifetime } from '../lifetime.ts';
import type { Format } from '../output.ts';
import { Problem } from '../problem.ts';
import { dollars, tokens } from './amounts.ts';
import { conclude } from './conclude.ts';
import { ProgressView } from './progress.ts';

type Options = Format & {
  goal?: string;
  maker?: AgentName;
  unverified?: boolean;
  fresh?: boolean;
  apply: boolean;
  grantIterations?: number;
  grantUsd?: number;
  grantTokens?: number;
  grantMinutes?: number;
};

const EXIT_CODES_HELP = '\nExit codes: 0 proven, 1 error, 2 refused, 3 breaker, 4 violation, 5 awaiting ack, 6 locked.';

function goalText(text: string): string {
  if (text.trim() && text.length <= LIMITS.briefChars) return text;
  throw new InvalidArgumentError(`It must have from 1 to ${LIMITS.briefChars.toLocaleString('en')} characters.`);
}

function makerOf([program, ...args]: string[], agent: AgentName | undefined): Maker | undefined {
  if (program === undefined) return agent;
  if (!process.argv.includes('--'))
    throw new Problem('A goal goes after --goal, and a maker’s own command after `--`.');
  if (agent) throw new Problem('Name one maker: with --maker, or as a command after `--`.');
  return { argv: [program, ...args] };
}

export function addGovernRunCommand(govern: Command): void {
  define(
    govern,
    'run [command...]',
    'Loop a headless maker until the gates pass or a breaker trips; run it again to resume',
    'steward govern run --maker codex --goal "Make the parser tests pass"',
  )
    .usage('[options] [-- maker’s command...]')
    .option('--goal <text>', 'what to do, instead of the contract’s goal', goalText)
    .addOption(new Option('--maker <agent>', 'instead of the contract’s maker').choices(AGENT_NAMES))
    .option('--unverified', 'with no gates, make one candidate for you to review')
    .option('--fresh', 'set the last run aside, and start a new one')
    .option('--no-apply', 'leave the proven commit on its own branch')
    .option(
      '--grant-iterations <count>',
      'give a stopped run more iterations',
      wholeNumberFrom({ min: 1, max: GOVERN_LIMITS.iterations }),
    )
    .option('--grant-usd <dollars>', 'give it more dollars', dollars)
    .option('--grant-tokens <count>', 'give it more tokens', tokens)
    .option('--grant-minutes <count>', 'give it more minutes', wholeNumberFrom(GOVERN_LIMITS.minutes))
    .addHelpText('after', EXIT_CODES_HELP)
    .action(async (command: string[], options: Options) => {
      const { goal, unverified, fresh, apply } = options;
      const more = {
        iterations: options.grantIterations,
        usd: options.grantUsd,
        tokens: options.grantTokens,
        minutes: options.grantMinutes,
      };
      const grant = Object.values(more).some(Boolean) ? more : undefined;
      const wishes = { goal, maker: makerOf(command, options.maker), unverified, fresh, apply, grant };
      const { signal } = new Lifetime();
      const view = new ProgressView(process.stderr);
      await conclude(
        options,
        ({ governRun }, here) =>
          governRun({ ...here, ...wishes, signal, onProgress: view.show }).finally(() => view.close()),
        ({ proof }) => EXIT_CODES[proof.outcome],
      );
    });
}
