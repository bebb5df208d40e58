/** Copies of a runner's slots, runs and accounts. One that another runner has reported stays that runner's. */
import { isDeepStrictEqual } from 'node:util';
import { type Account, nameOfDuty, type Run, type Slot } from '@steward/core';
import { accountRecord, dutyRecord, runRecord, type Snapshot, slotRecord } from '@steward/protocol';
import { namesAnothers } from '../runners/claims.ts';
import { type Store, toJson } from '../store.ts';
import { applySlots } from './slots.ts';

const dateOf = (time: number | null): Date | null => (time === null ? null : new Date(time));

export async function applyRun(tx: Store, runnerId: string, run: Run): Promise<void> {
  const { id, projectId } = run;
  const row = await tx.run.findUnique({ where: { id } });
  if (row && (row.runnerId !== runnerId || isDeepStrictEqual(runRecord.parse(row.record), run))) return;
  if (!row && (await namesAnothers(tx, runnerId, [id]))) return;
  const copy = { projectId, record: toJson(runRecord, run), endedAt: dateOf(run.endedAt), recordedAt: new Date() };
  await tx.run.upsert({ where: { id }, create: { id, runnerId, ...copy }, update: copy });
}

export async function applyAccount(tx: Store, runnerId: string, account: Account): Promise<void> {
  const key = { runnerId, agent: account.agent };
  const record = toJson(accountRecord, account);
  await tx.agentAccount.upsert({ where: { runnerId_agent: key }, create: { ...key, record }, update: { record } });
}

/** Ends a runner's live slots and runs, without knowing how they ended. */
export async function endSessions(
  tx: Store,
  which: { runnerId: string; projectId?: string; id?: { notIn: string[] } },
): Promise<void> {
  const { runnerId } = which;
  const endedAt = Date.now();
  const missing = { where: { ...which, endedAt: null } };
  for (const { record } of await tx.slot.findMany(missing)) {
    const slot: Slot = { ...slotRecord.parse(record), state: 'session_ended', changedAt: endedAt, endedAt };
    await applySlots(tx, [{ runnerId, slot }]);
  }
  for (const { record } of await tx.run.findMany(missing)) {
    await applyRun(tx, runnerId, { ...runRecord.parse(record), endedAt });
  }
}

/** A live slot or run that a snapshot lacks is over. */
export async function replaceSessions(
  tx: Store,
  runnerId: string,
  { slots, runs, accounts }: Pick<Snapshot, 'slots' | 'runs' | 'accounts'>,
): Promise<void> {
  await endSessions(tx, { runnerId, id: { notIn: [...slots, ...runs].map(({ id }) => id) } });
  await tx.agentAccount.deleteMany({ where: { runnerId } });

  await applySlots(
    tx,
    slots.map((slot) => ({ runnerId, slot })),
  );
  for (const run of runs) await applyRun(tx, runnerId, run);
  for (const account of accounts) await applyAccount(tx, runnerId, account);
}

/** A slot goes by its tmux target, a run by its kind, and a duty by its kind and name. */
export async function nameOfSession(tx: Store, projectId: string, id: string): Promise<string | null> {
  const slot = await tx.slot.findFirst({ where: { id, projectId } });
  if (slot) return slotRecord.parse(slot.record).target;
  const run = await tx.run.findFirst({ where: { id, projectId } });
  if (run) return runRecord.parse(run.record).kind;
  const duty = await tx.duty.findFirst({ where: { id, projectId } });
  return duty && nameOfDuty(dutyRecord.parse(duty.record));
}
