/** Away mode marks a stretch of one person's time. It changes nothing that Steward does, and no daily digest. */
import { seconds } from '@steward/core';
import type { AwayView, DigestView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { announce } from '../live/changes.ts';
import { isoOrNull, lockProjects, type Store, transact } from '../store.ts';
import { catchUp } from './asking.ts';
import { runChecks } from './checks.ts';
import { localDateOf } from './due.ts';
import { audienceOf, zoneOf } from './history.ts';
import { sendDigests, storeDigest, summarizeDigests } from './publish.ts';
import type { StoredDigest } from './views.ts';

/** A person is waiting, so these are shorter than a daily digest's. */
const CATCH_UP_MS = seconds(2);
const SUMMARY_MS = seconds(10);

/** Of two who switch it off at once, one writes the digests. */
async function writeAway(tx: Store, control: Control, userId: string, projectIds: string[]): Promise<StoredDigest[]> {
  await lockProjects(tx, projectIds);
  const { awaySince, ...user } = await tx.user.findUniqueOrThrow({ where: { id: userId } });
  if (!awaySince) return [];
  const { count } = await tx.user.updateMany({ where: { id: userId, awaySince }, data: { awaySince: null } });
  if (count === 0) return [];
  await announce(tx, { topic: 'me', projectId: null, userId });

  const [from, to, zone] = [awaySince.getTime(), Date.now(), zoneOf(user.zone)];
  const away = { kind: 'away' as const, key: `away ${userId} ${from}`, userId, readers: [userId], from, to };
  const stored: StoredDigest[] = [];
  for (const projectId of projectIds) {
    if (!(await audienceOf(tx, projectId)).settings.enabled) continue;
    const draft = { ...away, projectId, zone, localDate: localDateOf(to, zone) };
    stored.push(await storeDigest(tx, control, draft, to + SUMMARY_MS));
  }
  return stored;
}

async function comeBack(control: Control, caller: Caller): Promise<DigestView[]> {
  const { prisma } = control;
  if ((await prisma.user.count({ where: { id: caller.id, awaySince: null } })) > 0) return [];
  const projectIds = (await membershipsOf(prisma, caller)).map(({ id }) => id);
  await catchUp(control, projectIds, { waitMs: CATCH_UP_MS });
  const stored = await transact(prisma, (tx) => writeAway(tx, control, caller.id, projectIds));
  const digests = await summarizeDigests(control, stored, { waitMs: SUMMARY_MS });
  await sendDigests(control, Date.now());
  return digests;
}

/** Switching it on again checks again and keeps its start. Switching it off again does nothing. */
export async function setAway(control: Control, caller: Caller, { on }: { on: boolean }): Promise<AwayView> {
  if (!on) return { awaySince: null, checks: [], digests: await comeBack(control, caller) };
  const { prisma } = control;
  await prisma.user.updateMany({ where: { id: caller.id, awaySince: null }, data: { awaySince: new Date() } });
  await announce(prisma, { topic: 'me', projectId: null, userId: caller.id });
  const { awaySince } = await prisma.user.findUniqueOrThrow({ where: { id: caller.id } });
  return { awaySince: isoOrNull(awaySince), checks: await runChecks(control, caller), digests: [] };
}
