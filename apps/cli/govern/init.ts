import { CONTRACT_FILE, type Contract, judgesIn, makerName } from '@steward/core';
import type { Command } from 'commander';
import { define } from '../commands/define.ts';
import { type Format, fields, indent, paragraphs, print } from '../output.ts';

type Options = Format & { goal?: string; force?: boolean; print?: boolean };

function summaryOf({ maker, setup, gates, reviews, limits, forbiddenPaths }: Contract): string {
  const budget = [`${limits.iterations} iterations`, limits.runUsd && `$${limits.runUsd}`, `${limits.minutes} minutes`];
  return fields({
    Maker: maker && makerName(maker),
    'Set-up': setup?.map(({ argv }) => argv.join(' ')).join(', '),
    Gates: gates.map(({ argv }) => argv.join(' ')).join(', ') || 'none',
    Reviews: judgesIn({ reviews })
      .map(({ name, agent }) => `${name}, by ${agent}`)
      .join('; '),
    Limits: budget.filter(Boolean).join(', '),
    Forbidden: forbiddenPaths.join(', '),
  });
}

function nextSteps({ goal, maker }: Contract): string {
  const run = `steward govern run${goal ? '' : ' --goal "…"'}${maker ? '' : ' --maker NAME'}`;
  return [
    'Look it over, then commit it, because a card reads it from its base branch:',
    indent(`git add ${CONTRACT_FILE} && git commit -m "Say what done means"\n${run}`),
  ].join('\n');
}

export function addInitCommand(govern: Command): void {
  define(govern, 'init', `Write ${CONTRACT_FILE} from what this repository holds`, 'steward govern init')
    .option('--goal <text>', 'what `govern run` should achieve')
    .option('--force', 'replace a contract that is there already')
    .option('--print', 'print the contract, and write nothing')
    .action(async (options: Options) => {
      const { draftContract, writeDraft } = await import('@steward/runner');
      const draft = await draftContract({ cwd: process.cwd(), env: process.env, goal: options.goal });
      if (options.print) return print(options, draft, ({ text }) => text.trimEnd());
      writeDraft(draft, { replace: options.force === true });
      print(options, draft, ({ path, contract, notes }) =>
        paragraphs(`Wrote ${path}.`, indent(summaryOf(contract)), notes.join('\n'), nextSteps(contract)),
      );
    });
}
