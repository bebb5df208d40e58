/** The commands about any runner, which go through the control plane. */
import type { ChangedRunner, RunnerView } from '@steward/protocol';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { canAsk, confirm } from '../confirm.ts';
import { explain } from '../explain.ts';
import { upgradeHere } from '../host/upgrade.ts';
import { type Format, print, remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { define } from './define.ts';
import { describeRunners, introducePairing } from './describe-runners.ts';

const describeOutcome = ({ outcome }: ChangedRunner): string => outcome.join('\n');

/** One refusal does not stop the others. */
async function upgradeAll(format: Format): Promise<void> {
  const upgraded: ChangedRunner[] = [];
  const refusals: string[] = [];
  const outdated = (await api.runners.list()).filter(({ outdated, state }) => outdated && state !== 'revoked');
  for (const { id, name } of outdated) {
    await api.runners.upgrade({ runner: id }).then(
      (runner) => upgraded.push(runner),
      (error: unknown) => refusals.push(`${name}: ${explain(error, 'steward runner upgrade')}`),
    );
  }
  const none = outdated.length === 0 ? 'Every runner is up to date.' : 'No runner was upgraded.';
  print(format, upgraded, (all) => all.map(describeOutcome).join('\n') || none);
  if (refusals.length > 0) throw new Problem(refusals.join(' '));
}

async function upgrade(runner: string | undefined, { all, ...format }: Format & { all?: boolean }): Promise<void> {
  if (all && runner !== undefined) throw new Problem('Name one runner, or give --all, but not both.');
  if (all) return upgradeAll(format);
  if (runner === undefined) return upgradeHere(format);
  print(format, await api.runners.upgrade({ runner }), describeOutcome);
}

/** It asks only where there is something to lose, and somebody to ask. */
async function remove(runner: string, { yes, ...format }: Format & { yes?: boolean }): Promise<void> {
  const isDoomed = ({ id, name, state, cards }: RunnerView): boolean =>
    [id, name].includes(runner) && state === 'revoked' && cards > 0;
  const doomed = !yes && !format.json && canAsk() && (await api.runners.list()).find(isDoomed);
  if (doomed && !(await confirm(`Cancel the unfinished cards on ${doomed.name} (${doomed.cards})?`, false))) {
    throw new Problem('Cancelled. Nothing was changed.');
  }
  print(format, await api.runners.remove({ runner }), describeOutcome);
}

async function set(
  runner: string,
  { name, laptop, ...format }: Format & { name?: string; laptop?: boolean },
): Promise<void> {
  if (name === undefined && laptop === undefined) {
    throw new Problem('Nothing to change was given. See `steward runner set --help`.');
  }
  print(format, await api.runners.set({ runner, name, laptop }), (changed) => describeRunners([changed]));
}

const PLAIN_VERBS = [
  ['drain', 'Give a runner no new cards or rounds, and let what runs go on'],
  ['undrain', 'Let a drained runner take work again'],
  ['revoke', 'End a runner’s token, and drop its connection'],
] as const;

export function addRunnerCommands(group: Command): void {
  const on = (usage: string, summary: string, example: string): Command =>
    define(group, usage, summary, `steward runner ${example}`);

  on('list', 'List runners, with their state, agents, load and disk', 'list').action(async (format: Format) =>
    print(format, await api.runners.list(), describeRunners),
  );
  on('add', 'Print the line that sets up a runner on a work host', 'add')
    .option('--again <runner>', 'the host is to go on as this runner, with its cards')
    .action(async ({ again, ...format }: Format & { again?: string }) => {
      const pairing = await api.pairings.create({ runner: again });
      if (!format.json) remark(introducePairing(pairing));
      print(format, pairing, ({ line }) => line);
    });
  on('set <runner>', 'Rename a runner, or say whether it is a laptop', 'set build-2 --name studio --laptop')
    .option('--name <name>', 'its new name')
    .option('--laptop', 'it may sleep without anybody being told')
    .addOption(new Option('--no-laptop', 'its silence escalates'))
    .action(set);
  on('upgrade [runner]', 'Give a runner the control plane’s version; without a name, this host’s', 'upgrade build-2')
    .option('--all', 'every runner that is outdated')
    .action(upgrade);
  for (const [verb, summary] of PLAIN_VERBS) {
    on(`${verb} <runner>`, summary, `${verb} build-2`).action(async (runner: string, format: Format) =>
      print(format, await api.runners[verb]({ runner }), describeOutcome),
    );
  }
  on('remove <runner>', 'Remove a revoked runner, and cancel its unfinished cards', 'remove build-2')
    .option('-y, --yes', 'ask nothing')
    .action(remove);
}
