/**
 * Brings the alarms about hosts in line with what was last heard of them. It reads everything again each time, and again
 * under the locks before it writes, so any number of processes may run it at once.
 */
import {
  describeFreeSpace,
  FLAPPING_MS,
  HOST_KINDS,
  type Host,
  type HostKind,
  type Incident,
  type Instant,
  judgeHost,
  type Resolution,
  silenceOf,
  type Trouble,
} from '@steward/core';
import type { Prisma } from '@steward/db';
import { incidentRecord } from '@steward/protocol';
import type { Control } from '../control.ts';
import { announceConnections } from '../link/runners.ts';
import { settingsOf } from '../projects/settings.ts';
import { vitalsOf } from '../runners/vitals.ts';
import { lockProjects, type Store, transact } from '../store.ts';
import { alarmIdOf, newAlarmId, newCopyId } from './copies.ts';
import { recordAlarm } from './record.ts';
import { readVigil } from './vigil.ts';

const factsAt = (now: Instant) =>
  ({
    contact: true,
    pairings: { select: { usedAt: true } },
    checkouts: { select: { project: { select: { id: true, settings: true } } } },
    alarms: { where: { OR: [{ live: true }, { recordedAt: { gt: new Date(now - FLAPPING_MS) } }] } },
  }) satisfies Prisma.RunnerInclude;
type Row = Prisma.RunnerGetPayload<{ include: ReturnType<typeof factsAt> }>;

/** `copies` are those to write. */
type Review = { row: Row; silentSince: Instant | null; copies: Incident[] };

function hostOf(row: Row): Host {
  const { laptop, contact, createdAt, pairings } = row;
  return {
    laptop,
    revoked: row.revokedAt !== null,
    pairedAt: Math.max(createdAt.getTime(), ...pairings.map(({ usedAt }) => usedAt?.getTime() ?? 0)),
    heardAt: (contact?.at ?? createdAt).getTime(),
    backAt: contact?.since?.getTime() ?? null,
    silentSince: row.silentSince?.getTime() ?? null,
    freeBytes: vitalsOf(row)?.disk?.freeBytes ?? null,
  };
}

function newAlarm(
  trouble: Trouble,
  { silentSince, freeBytes }: Host,
  now: Instant,
): Omit<Incident, 'id' | 'projectId'> {
  const isDisk = trouble.kind === 'low_disk';
  return {
    ...{ ...trouble, agent: null, taskId: null, round: null, slotId: null, runId: null },
    ...{ status: 'escalated', openedAt: now, escalatedAt: now, resolvedAt: null, resolution: null },
    ...{ earlier: [], actions: [], evidence: null, excerpt: null, atDiscovery: false },
    since: (isDisk ? null : silentSince) ?? now,
    note: isDisk ? `${describeFreeSpace(freeBytes ?? 0)} was left` : null,
  };
}

function copiesToWrite(kind: HostKind, row: Row, host: Host, now: Instant): Incident[] {
  const known = row.alarms.map(({ record }) => incidentRecord.parse(record)).filter((each) => each.kind === kind);
  const live = known.filter(({ resolvedAt }) => resolvedAt === null);
  const endings = known.flatMap(({ resolvedAt, resolution }) => (resolution === 'runner_back' && resolvedAt) || []);
  const [first = null] = live;
  const decision = judgeHost(
    kind,
    host,
    { live: first, endedAt: endings.length > 0 ? Math.max(...endings) : null },
    now,
  );
  const end = (copy: Incident, resolution: Resolution): Incident => ({
    ...copy,
    ...{ status: 'resolved', resolvedAt: now, resolution },
  });
  if (decision.verdict === 'resolve') return live.map((copy) => end(copy, decision.resolution));
  if (decision.verdict !== 'escalate') return [];

  const projects = row.checkouts.map(({ project }) => project);
  const watched = projects.filter((project) => settingsOf(project).enabled).map(({ id }) => id);
  const [alarm, alarmId] = [
    first ?? newAlarm(decision.trouble, host, now),
    alarmIdOf(first?.id ?? null) ?? newAlarmId(),
  ];
  return [
    ...watched
      .filter((projectId) => !live.some((copy) => copy.projectId === projectId))
      .map((projectId) => ({ ...alarm, projectId, id: newCopyId(alarmId) })),
    ...live
      .filter(({ projectId }) => !watched.includes(projectId))
      .map((copy) => end(copy, projects.some(({ id }) => id === copy.projectId) ? 'switched_off' : 'runner_left')),
  ];
}

/** Only of the runners with something to change. */
async function reviewsOf(store: Store, now: Instant, id?: string): Promise<Review[]> {
  const vigil = await readVigil(store);
  const where = { id, OR: [{ removedAt: null }, { alarms: { some: { live: true } } }] };
  return (await store.runner.findMany({ where, include: factsAt(now) })).flatMap((row) => {
    const before = hostOf(row);
    const silentSince = silenceOf(before, vigil, now);
    const copies = HOST_KINDS.flatMap((kind) => copiesToWrite(kind, row, { ...before, silentSince }, now));
    return copies.length > 0 || silentSince !== before.silentSince ? [{ row, silentSince, copies }] : [];
  });
}

async function apply(tx: Store, { row: { id }, copies: foreseen }: Review, now: Instant): Promise<void> {
  const locked = foreseen.map(({ projectId }) => projectId);
  await lockProjects(tx, locked);
  await tx.$queryRaw`SELECT id FROM "Runner" WHERE id = ${id} FOR NO KEY UPDATE`;
  const [review] = await reviewsOf(tx, now, id);
  // A project that came into it meanwhile is not locked. The next review has it.
  if (!review?.copies.every(({ projectId }) => locked.includes(projectId))) return;
  const { row, silentSince, copies } = review;
  await tx.runner.update({ where: { id }, data: { silentSince: silentSince === null ? null : new Date(silentSince) } });
  for (const copy of copies) await recordAlarm(tx, row, copy);
}

/** Of every runner, unless one is named. */
export async function reviewHosts(control: Control, now: Instant, runnerId?: string): Promise<void> {
  for (const review of await reviewsOf(control.prisma, now, runnerId)) {
    await transact(control.prisma, (tx) => apply(tx, review, now));
    await announceConnections(control, [review.row.id]);
  }
}
