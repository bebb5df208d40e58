import type { ChangedRunner } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { recordActivity } from '../activity/record.ts';
import type { Control } from '../control.ts';
import { announceConnections } from '../link/runners.ts';
import { lockProjects, type Store, transact } from '../store.ts';
import { findRunner, type RunnerRow, requireHostKeeper } from './find.ts';
import { getRunner } from './views.ts';

/** Returns the sentences that say what came of it. */
type Change = (tx: Store, runner: RunnerRow) => Promise<(string | false)[]>;

export const counted = (count: number, one: string, several: string): string =>
  `${count} ${count === 1 ? one : several}`;

export async function projectsOn(store: Store, runnerId: string): Promise<string[]> {
  const checkouts = await store.checkout.findMany({ where: { runnerId }, select: { projectId: true } });
  return checkouts.map(({ projectId }) => projectId);
}

export async function recordRunnerActivity(tx: Store, caller: Caller, runnerId: string, text: string): Promise<void> {
  for (const projectId of await projectsOn(tx, runnerId)) {
    await recordActivity(tx, { projectId, type: 'project', event: 'settings', text, by: caller.name });
  }
}

/** With its projects locked, so that no card is placed and no report applied meanwhile. */
export async function changeRunner(
  control: Control,
  caller: Caller,
  input: { runner: string },
  change: Change,
): Promise<ChangedRunner> {
  requireHostKeeper(caller);
  const { id } = await findRunner(control.prisma, input.runner);
  const sentences = await transact(control.prisma, async (tx) => {
    await lockProjects(tx, await projectsOn(tx, id));
    // An update that changes nothing locks the row, and gives it as it is now.
    return change(tx, await tx.runner.update({ where: { id }, data: { connections: { increment: 0 } } }));
  });
  control.queues.wake(id);
  await announceConnections(control, [id]);
  return { ...(await getRunner(control, caller, id)), outcome: sentences.filter((each) => each !== false) };
}

/** For a runner whose reports were skipped. It may be called in its link's turn, so it does not wait for the link. */
export async function askForSnapshot({ prisma, links }: Control, runnerId: string): Promise<void> {
  await prisma.runner.update({ where: { id: runnerId }, data: { journalId: null, connections: { increment: 1 } } });
  void links.get(runnerId)?.close('Connect again and send a snapshot.');
}
