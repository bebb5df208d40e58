/** Taking a checkout off its project. Nothing on the host changes, so adding it again loses nothing. */
import { incidentRecord, type ProjectView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject } from '../access/roles.ts';
import { recordProjectActivity } from '../activity/record.ts';
import { UNDER_WAY } from '../cards/card.ts';
import type { Control } from '../control.ts';
import { applyIncident } from '../incidents/report.ts';
import type { RunnerRef } from '../link/runners.ts';
import { announce } from '../live/changes.ts';
import { tell } from '../notify/tell.ts';
import { Refusal } from '../refusal.ts';
import { counted } from '../runners/change.ts';
import { findRunner, requireHostKeeper } from '../runners/find.ts';
import { endSessions } from '../sessions/report.ts';
import { changeProject, type Store } from '../store.ts';
import { getProject } from './projects.ts';

/** Ends all that the runner had live in the project, since it will never be heard on it again. */
export async function takeOff(tx: Store, runner: RunnerRef, projectId: string): Promise<void> {
  const here = { projectId, runnerId: runner.id };
  const at = Date.now();
  for (const { record } of await tx.incident.findMany({ where: { ...here, live: true } })) {
    const over = { status: 'resolved', resolvedAt: at, resolution: 'session_over' } as const;
    await applyIncident(tx, runner, { ...incidentRecord.parse(record), ...over }, { change: 'resolved', at });
  }
  await endSessions(tx, here);
  await tx.duty.deleteMany({ where: here });
  await tell(tx, { projectId, cardId: null, subject: `checkout:${runner.id}` }, []);
  await tx.card.updateMany({ where: { projectId, chosenRunnerId: runner.id }, data: { chosenRunnerId: null } });
  await tx.checkout.deleteMany({ where: here });
  await announce(tx, { topic: 'project', projectId });
}

export async function removeCheckout(
  control: Control,
  caller: Caller,
  input: { project: string; runner: string },
): Promise<ProjectView> {
  requireHostKeeper(caller);
  const { id: projectId, name } = await enterProject(control.prisma, caller, input.project, 'administrator');
  const runner = await findRunner(control.prisma, input.runner);
  const here = { projectId, runnerId: runner.id };
  await changeProject(control.prisma, projectId, async (tx) => {
    if ((await tx.checkout.count({ where: here })) === 0) {
      throw new Refusal('NOT_FOUND', `${runner.name} has no checkout of ${name}. Check the list of runners.`);
    }
    const awaited = { commands: { some: { runnerId: runner.id, handledAt: null } } };
    const cards = await tx.card.count({ where: { projectId, OR: [{ ...here, ...UNDER_WAY }, awaited] } });
    if (cards > 0) {
      const held = counted(cards, 'unfinished card', 'unfinished cards');
      throw new Refusal(
        'CONFLICT',
        `${runner.name} has ${held} of ${name}. Finish, cancel or move what is there first.`,
      );
    }
    await takeOff(tx, runner, projectId);
    await recordProjectActivity(tx, projectId, 'settings', `Checkout on ${runner.name} taken off`, caller.name);
  });
  control.queues.wake(runner.id);
  return getProject(control, caller, { project: projectId });
}
