/** What the owner does to a runner that is to go on working. */
import type { ChangedRunner, RunnerView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import type { Control } from '../control.ts';
import { announceConnections } from '../link/runners.ts';
import { Refusal } from '../refusal.ts';
import { transact } from '../store.ts';
import { changeRunner, counted, recordRunnerActivity } from './change.ts';
import { describeRevoked, findRunner, reachRunner, requireApart, requireHostKeeper, takenNames } from './find.ts';
import { getRunner } from './views.ts';
import { vitalsOf } from './vitals.ts';

type Named = { runner: string };

export async function setRunner(
  control: Control,
  caller: Caller,
  { runner: wanted, name, laptop }: Named & { name?: string; laptop?: boolean },
): Promise<RunnerView> {
  requireHostKeeper(caller);
  const { id } = await findRunner(control.prisma, wanted);
  await transact(control.prisma, async (tx) => {
    if (name !== undefined && (await takenNames(tx, id)).includes(name)) {
      throw new Refusal('CONFLICT', `There is a runner called ${name} already. Choose another name.`);
    }
    await tx.runner.update({ where: { id }, data: { name, laptop } });
  });
  await announceConnections(control, [id]);
  return getRunner(control, caller, id);
}

const setDraining = (control: Control, caller: Caller, input: Named, draining: boolean): Promise<ChangedRunner> =>
  changeRunner(control, caller, input, async (tx, runner) => {
    const { id, name } = runner;
    if (runner.revokedAt) throw new Refusal('CONFLICT', describeRevoked(runner));
    if (runner.draining !== draining) {
      await tx.runner.update({ where: { id }, data: { draining } });
      await recordRunnerActivity(tx, caller, id, `Runner ${name} ${draining ? 'drained' : 'takes work again'}`);
    }
    const working = await tx.card.count({ where: { runnerId: id, status: { in: ['running', 'waiting'] } } });
    const queued = await tx.card.count({ where: { runnerId: id, status: 'queued' } });
    const unheard = !control.links.has(id) && 'It is not connected, and hears of this when it is.';
    if (!draining) return [`${name} takes cards and starts rounds again.`, unheard];
    return [
      `${name} takes no new cards and starts no new rounds.`,
      working > 0 && `${counted(working, 'card goes', 'cards go')} on to the end of the round.`,
      queued > 0 && `${counted(queued, 'queued card waits', 'queued cards wait')} until you undrain it, unless moved.`,
      unheard,
    ];
  });

export const drainRunner = (control: Control, caller: Caller, input: Named): Promise<ChangedRunner> =>
  setDraining(control, caller, input, true);

export const undrainRunner = (control: Control, caller: Caller, input: Named): Promise<ChangedRunner> =>
  setDraining(control, caller, input, false);

export async function upgradeRunner(control: Control, caller: Caller, input: Named): Promise<ChangedRunner> {
  requireHostKeeper(caller);
  const { runner, link } = await reachRunner(control, input.runner);
  const { id, name } = runner;
  requireApart(control, runner, 'it is upgraded with Steward itself');
  // One that sends no vitals does not know the request either, and would hang up on it.
  if (!vitalsOf(runner)) throw new Refusal('CONFLICT', `${name} has not said what it runs. Upgrade it on its host.`);
  const view = await getRunner(control, caller, id);
  const restarting = await link.ask({ ask: 'upgrade' }, async (reply) => reply.restarting);
  const news = restarting ? 'has the new version and is starting again. Its agents keep working' : 'is up to date';
  return { ...view, outcome: [`${name} ${news}.`] };
}
