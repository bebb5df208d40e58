/**
 * Brings each project's budget incidents and notices in line with today's ledger. It reads everything again each time,
 * so it may run after any change, from any server, as often as it likes. Runners do the enforcing.
 */
import { budgetOf, type Instant, isLimited } from '@steward/core';
import type { Caller } from '../access/caller.ts';
import type { Control } from '../control.ts';
import { announce } from '../live/changes.ts';
import { settingsOf } from '../projects/settings.ts';
import { Refusal } from '../refusal.ts';
import { lockProjects, type Store, transact } from '../store.ts';
import { NOTICES, tellOfLedger } from './alerts.ts';
import { loadLedger, loadToday } from './ledger.ts';

/** With no limit and nothing to take back, usage is neither read nor locked out. */
async function hasNothingToReview(store: Store, now: Instant): Promise<boolean> {
  const projects = await store.project.findMany({ select: { settings: true } });
  const limits = [(await loadToday(store, now)).ceiling, ...projects.map((row) => budgetOf(settingsOf(row)))];
  if (limits.some(isLimited)) return false;
  const projectsOwn = await store.incident.count({ where: { live: true, runnerId: null, hostId: null } });
  return projectsOwn === 0 && (await store.concern.count({ where: { subject: NOTICES, settled: false } })) === 0;
}

export async function reviewBudgets({ prisma }: Pick<Control, 'prisma'>, now: Instant = Date.now()): Promise<void> {
  if (await hasNothingToReview(prisma, now)) return;
  await transact(prisma, async (tx) => {
    // Reviews take turns, so none tells of an older ledger than the last. Reading it is slow, and locks no project.
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('steward budgets'))`;
    const ledger = await loadLedger(tx, now);
    const ids = await lockProjects(
      tx,
      ledger.projects.map(({ project }) => project.id),
    );
    for (const own of ledger.projects.filter(({ project }) => ids.includes(project.id))) {
      await tellOfLedger(tx, ledger, own, now);
    }
  });
}

/** A change to the ceiling or a price, which reaches every project and every runner. */
export async function changeTerms(
  control: Control,
  caller: Caller,
  change: (tx: Store) => Promise<unknown>,
): Promise<void> {
  if (!caller.isOwner) {
    throw new Refusal('FORBIDDEN', 'Only the owner of this Steward can change the ceiling or a price. Ask them.');
  }
  await transact(control.prisma, async (tx) => {
    await change(tx);
    await announce(tx, { topic: 'spend', projectId: null });
  });
  await reviewBudgets(control);
  for (const { id } of await control.prisma.runner.findMany({ where: { revokedAt: null }, select: { id: true } }))
    control.queues.wake(id);
}
