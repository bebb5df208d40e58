import { healingIn, type Instant, lossesIn } from '@steward/core';
import type { NightRequest, NightView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, type ProjectRef, readableProjects } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { zoneOf } from '../digest/history.ts';
import { receiptFor, sessionEndsOf } from '../digest/receipt.ts';
import { watchersOf } from '../digest/watch.ts';
import { loadIncidents } from '../incidents/views.ts';
import { iso, type Store } from '../store.ts';
import { rowsFor } from './rows.ts';
import { type NightSession, sessionsIn } from './sessions.ts';
import { type Sleeper, type Window, windowFor } from './window.ts';

/** A time away that is over is remembered by its digests. */
async function sleeperOf(store: Store, userId: string, now: Instant): Promise<Sleeper> {
  const { zone, awaySince } = await store.user.findUniqueOrThrow({ where: { id: userId } });
  const away = awaySince
    ? { from: awaySince, to: new Date(now) }
    : await store.digest.findFirst({ where: { userId }, select: { from: true, to: true }, orderBy: { to: 'desc' } });
  return { zone: zoneOf(zone), away: away && { from: away.from.getTime(), to: away.to.getTime() } };
}

function finishedIn(sessions: NightSession[], { from, to }: Window): NightView['finished'] {
  const counts = { landed: 0, proven: 0, unverified: 0, unchanged: 0 };
  for (const { finish, endedAt } of sessions) {
    if (finish && endedAt !== null && endedAt >= from && endedAt < to) counts[finish]++;
  }
  return counts;
}

async function nightIn(control: Control, projects: ProjectRef[], window: Window): Promise<Omit<NightView, 'zone'>> {
  const { prisma } = control;
  const all = await loadIncidents(prisma, {
    ...{ ...inProjects(projects), hostId: null, openedAt: { lt: new Date(window.to) } },
    OR: [{ live: true }, { recordedAt: { gte: new Date(window.from) } }],
  });
  const incidents = all.filter(({ incident }) => !incident.dutyId);
  const watchers = await watchersOf(prisma, control, inProjects(projects).projectId.in);
  const sessions = await sessionsIn(prisma, projects, window);
  const ends = await sessionEndsOf(prisma, incidents);
  const stalls = incidents.map(({ incident, sessionId }) => ({ incident, sessionEnd: ends.get(sessionId) ?? null }));
  const { share, ...fates } = healingIn(
    incidents.map(({ incident }) => incident),
    window,
  );
  return {
    ...{ basis: window.basis, from: iso(window.from), to: iso(window.to), incidents: fates, healedShare: share },
    ...(await rowsFor(prisma, { window, sessions, incidents, watchers })),
    finished: finishedIn(sessions, window),
    lost: lossesIn(stalls, window),
    receipt: await receiptFor(prisma, window, incidents, watchers),
  };
}

/** Unless a period was asked for, a night in which no session ran gives way to the last 24 hours, if one ran in those. */
export async function getNight(control: Control, caller: Caller, request: NightRequest): Promise<NightView> {
  const projects = await readableProjects(control.prisma, caller, request.project);
  // A window leaves out its last instant, and these include the present one.
  const now = Date.now() + 1;
  const sleeper = await sleeperOf(control.prisma, caller.id, now);
  const look = async (wanted: NightRequest): Promise<NightView> => ({
    ...(await nightIn(control, projects, windowFor(wanted, sleeper, now))),
    zone: sleeper.zone,
  });
  const night = await look(request);
  if (night.rows.length > 0 || request.period || request.from) return night;
  const day = await look({ period: 'day' });
  return day.rows.length > 0 ? day : night;
}
