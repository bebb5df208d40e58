import { MOST_SPEND_DAYS, parseAmount } from '@steward/core';
import type { NewPrice, SpendPeriod } from '@steward/protocol';
import { type Command, InvalidArgumentError } from 'commander';
import { api } from '../api.ts';
import { type Format, paragraphs, print } from '../output.ts';
import { Problem } from '../problem.ts';
import { addBillCommands } from './bills.ts';
import { define, defineGroup, wholeNumberFrom } from './define.ts';
import { describeBills } from './describe-bills.ts';
import { describeBudgets, describePrices, describeReport } from './describe-spend.ts';

function amount(text: string): number {
  const value = parseAmount(text);
  if (value !== null) return value;
  throw new InvalidArgumentError('It must be a number, such as 12.50.');
}

/** Commander would turn a null into an empty text. */
const amountOrNone = (text: string): number | false => text.trim() !== 'none' && amount(text);

async function showSpend({ csv, json, ...period }: Format & SpendPeriod & { csv?: boolean }): Promise<void> {
  if (csv) return print({}, await (await api.spend.csv(period)).text(), (text) => text.trimEnd());
  const [report, all] = await Promise.all([api.spend.get(period), api.budgets.get()]);
  const shown = new Set(report.projects.map(({ project }) => project.id));
  const budgets = { ...all, projects: all.projects.filter(({ project }) => shown.has(project.id)) };
  // Only the owner is shown the ceiling, or a bill, and no bill is one project's.
  const { days, from, to } = period;
  const bills = all.ceiling && !period.project ? await api.bills.get({ days, from, to }) : [];
  print({ json }, { ...report, budgets, bills }, () =>
    paragraphs(describeReport(report, budgets), bills.length > 0 && describeBills(bills)),
  );
}

type CeilingOptions = Format & { usd?: number | false; tokens?: number | false; zone?: string };

async function setCeiling({ usd, tokens, zone, ...format }: CeilingOptions): Promise<void> {
  const changes = { usd: usd === false ? null : usd, tokens: tokens === false ? null : tokens, zone };
  const isChange = Object.values(changes).some((value) => value !== undefined);
  print(format, await (isChange ? api.budgets.setCeiling(changes) : api.budgets.get()), describeBudgets);
}

type PriceOptions = Format & Partial<NewPrice> & { reset?: boolean };

async function setPrice(model: string, { reset, json, input, output, ...rest }: PriceOptions): Promise<void> {
  const isWhole = input !== undefined && output !== undefined;
  if (!reset && !isWhole) throw new Problem('A price needs --input and --output, in dollars for a million tokens.');
  const prices = await (isWhole && !reset
    ? api.prices.set({ ...rest, model, input, output })
    : api.prices.reset({ model }));
  const own = prices.filter((price) => price.model === model.trim());
  print({ json }, own, () => (own.length > 0 ? describePrices(own) : `${model} has no price now.`));
}

export function addSpendCommands(program: Command): void {
  // Not `define`, whose hook would also run for the commands below, and hide their `--json`.
  const spend = defineGroup(program, 'spend', 'Show tokens, cost and today’s budgets', 'steward spend --days 7')
    .enablePositionalOptions()
    .option('--project <name>', 'only this project’s')
    .option('--days <number>', 'how many days, up to today', wholeNumberFrom({ min: 1, max: MOST_SPEND_DAYS }), 30)
    .option('--from <date>', 'the first day, such as 2026-03-01')
    .option('--to <date>', 'the last day')
    .option('--zone <zone>', 'the time zone of the days (default: your own)')
    .option('--csv', 'print CSV: a row for each day, round, run or slot, and model')
    .option('--json', 'print JSON')
    .action((_options, command: Command) => showSpend(command.optsWithGlobals()));

  define(spend, 'ceiling', 'Show or set the daily limit across all projects', 'steward spend ceiling --usd 100')
    .option('--usd <dollars>', 'in dollars, or none', amountOrNone)
    .option('--tokens <number>', 'in tokens, or none', amountOrNone)
    .option('--zone <zone>', 'the time zone of every budget’s day')
    .action(setCeiling);

  addBillCommands(spend);

  define(spend, 'prices', 'List the prices in force', 'steward spend prices').action(async (format: Format) =>
    print(format, await api.prices.list(), describePrices),
  );

  define(
    spend,
    'price <model>',
    'Add or override a price, in dollars for a million tokens. Past figures follow it',
    'steward spend price my-model --input 2 --output 10 --cache-read 0.2',
  )
    .option('--input <dollars>', 'for input', amount)
    .option('--output <dollars>', 'for output', amount)
    .option('--cache-read <dollars>', 'for cache reads (default: as input)', amount)
    .option('--cache-write5m <dollars>', 'for five-minute cache writes (default: as input)', amount)
    .option('--cache-write1h <dollars>', 'for one-hour cache writes (default: as five-minute ones)', amount)
    .option('--source <text>', 'where the price is from')
    .option('--reset', 'remove your price instead')
    .action(setPrice);
}
