import { describeTokens, describeUsd, describeUse, isLimited, NO_LIMIT, toMicroUsd } from '@steward/core';
import { type Command, Option } from 'commander';
import { define } from '../commands/define.ts';
import { stewardHome } from '../home.ts';
import { type Format, print } from '../output.ts';
import { dollars, tokens } from './amounts.ts';

type Options = Format & { usd?: number; tokens?: number; off?: boolean };

export function addGovernCeilingCommand(govern: Command): void {
  define(
    govern,
    'ceiling',
    'Show or set the daily ceiling across all of this host’s govern runs',
    'steward govern ceiling --usd 25',
  )
    .option('--usd <dollars>', 'dollars a day', dollars)
    .option('--tokens <count>', 'tokens a day', tokens)
    .addOption(new Option('--off', 'remove the ceiling').conflicts(['usd', 'tokens']))
    .action(async (options: Options) => {
      const { Ledger } = await import('@steward/runner');
      const ledger = new Ledger(stewardHome());
      if (options.off) ledger.ceiling = NO_LIMIT;
      if (options.usd) ledger.ceiling = { ...ledger.ceiling, microUsd: toMicroUsd(options.usd) };
      if (options.tokens) ledger.ceiling = { ...ledger.ceiling, tokens: options.tokens };
      const [ceiling, today] = [ledger.ceiling, ledger.usedOn(Date.now())];
      print(options, { ceiling, today }, () =>
        isLimited(ceiling)
          ? `Today: ${describeUse(today, ceiling)}.`
          : `No ceiling is set. Today: ${describeUsd(today.pricedMicroUsd)} of priced models, and ${describeTokens(today.totalTokens)} in all.`,
      );
    });
}
