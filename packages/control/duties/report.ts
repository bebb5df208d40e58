/** Copies of a runner's duties. One that another runner has reported stays that runner's. */
import { isDeepStrictEqual } from 'node:util';
import { type Duty, type Instant, nameOfDuty, newsOfDuty } from '@steward/core';
import { dutyRecord } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import { namesAnothers } from '../runners/claims.ts';
import { type Store, toJson } from '../store.ts';

/** `at` is when it changed. A snapshot does not say, and makes no news. */
export async function applyDuty(tx: Store, runnerId: string, duty: Duty, at?: Instant): Promise<void> {
  const { id, projectId, kind, name } = duty;
  const row = await tx.duty.findUnique({ where: { id } });
  if (row ? row.runnerId !== runnerId || row.kind !== kind : await namesAnothers(tx, runnerId, [id])) return;
  const known = row && dutyRecord.parse(row.record);
  if (isDeepStrictEqual(known, duty)) return;
  const copy = { projectId, name, record: toJson(dutyRecord, duty) };
  await tx.duty.upsert({ where: { id }, create: { id, runnerId, kind, ...copy }, update: copy });

  const text = at === undefined ? null : newsOfDuty(known, duty);
  const subject = { sessionId: id, sessionName: nameOfDuty(duty) };
  if (text) await recordActivity(tx, { projectId, ...subject, type: 'project', event: 'duty', text, at });
}

/** Returns its project, if there was such a duty. */
export async function removeDuty(tx: Store, runnerId: string, id: string): Promise<string | undefined> {
  const row = await tx.duty.findFirst({ where: { id, runnerId } });
  if (row) await tx.duty.deleteMany({ where: { id } });
  return row?.projectId;
}

export async function replaceDuties(tx: Store, runnerId: string, duties: Duty[]): Promise<void> {
  await tx.duty.deleteMany({ where: { runnerId, id: { notIn: duties.map(({ id }) => id) } } });
  for (const duty of duties) await applyDuty(tx, runnerId, duty);
}
