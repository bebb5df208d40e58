import { type Vitals, vitals as vitalsSchema } from '@steward/protocol';
import { announce } from '../live/changes.ts';
import { type Store, toJson } from '../store.ts';

/** Null for a runner that has sent none. */
export const vitalsOf = (runner: { vitals: unknown }): Vitals | null =>
  vitalsSchema.nullable().parse(runner.vitals ?? null);

/** It names no runner, so everyone may hear it. */
export const announceRunners = (store: Store): Promise<void> => announce(store, { topic: 'runners', projectId: null });

export async function applyVitals(store: Store, runnerId: string, vitals: Vitals): Promise<void> {
  const data = { vitals: toJson(vitalsSchema, vitals), vitalsAt: new Date() };
  await store.runner.updateMany({ where: { id: runnerId, revokedAt: null }, data });
  await announceRunners(store);
}

/** So that nothing takes a new checkout for a lost one until the next vitals come. */
export async function noteCheckout(tx: Store, runnerId: string, projectId: string): Promise<void> {
  const known = vitalsOf(await tx.runner.findUniqueOrThrow({ where: { id: runnerId } }));
  if (!known || known.projectIds.includes(projectId)) return;
  const vitals = toJson(vitalsSchema, { ...known, projectIds: [projectId, ...known.projectIds].slice(0, 200) });
  await tx.runner.update({ where: { id: runnerId }, data: { vitals } });
}
