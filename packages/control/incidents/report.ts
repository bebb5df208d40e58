import { isDeepStrictEqual } from 'node:util';
import {
  type Incident,
  type IncidentChange,
  type Instant,
  isToldByProposal,
  type Resolution,
  subjectOf,
} from '@steward/core';
import { incidentRecord } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import { logAnswer } from '../approval/log.ts';
import type { RunnerRef } from '../link/runners.ts';
import { announce } from '../live/changes.ts';
import { causeOf, discoveryOn } from '../notify/causes.ts';
import { type Concern, escalationOf } from '../notify/concerns.ts';
import { type About, tell } from '../notify/tell.ts';
import { namesAnothers } from '../runners/claims.ts';
import { nameOfSession } from '../sessions/report.ts';
import { type Store, toJson } from '../store.ts';
import { newsOfChange, newsSince } from './news.ts';

/** The journal's account of what changed. A snapshot has none. */
type Entry = { change: IncidentChange; at: Instant; outdated?: boolean };
type Copied = { about: About; escalation: Concern };

const needsAMessage = (incident: Incident): boolean => incident.status === 'escalated' && !isToldByProposal(incident);

/** Brings the row and Activity up to date. Null if there is nothing new, or the incident is another's. */
async function copyIncident(tx: Store, runner: RunnerRef, incident: Incident, entry?: Entry): Promise<Copied | null> {
  const { id, projectId, taskId, status } = incident;
  const row = await tx.incident.findUnique({ where: { id } });
  if (row && (row.projectId !== projectId || row.runnerId !== runner.id)) return null;
  const known = row && incidentRecord.parse(row.record);
  if (!entry && isDeepStrictEqual(known, incident)) return null;
  // One about a card that has since moved away can still end.
  const subjects = (one: Incident): (string | null)[] => [one.taskId, one.slotId, one.runId, one.dutyId ?? null];
  const isFamiliar =
    known && isDeepStrictEqual(subjects(known), subjects(incident)) && (row.live || status === 'resolved');
  if (!isFamiliar && (await namesAnothers(tx, runner.id, subjects(incident)))) return null;

  const card =
    taskId === null
      ? null
      : await tx.card.findFirst({ where: { id: taskId, projectId }, select: { id: true, title: true } });
  const cardId = card?.id ?? null;
  const sessionId = taskId === null ? subjectOf(incident) : null;
  const sessionName = sessionId && (row?.sessionName ?? (await nameOfSession(tx, projectId, sessionId)));
  const subject = { cardId, sessionId, sessionName };
  const copy = {
    ...subject,
    record: toJson(incidentRecord, incident),
    live: status !== 'resolved',
    recordedAt: new Date(),
  };
  const identity = { id, projectId, runnerId: runner.id, openedAt: new Date(incident.openedAt) };
  await tx.incident.upsert({ where: { id }, create: { ...identity, ...copy }, update: copy });

  for (const news of entry ? newsOfChange(entry.change, incident, entry.at) : newsSince(known, incident)) {
    await recordActivity(tx, { ...news, ...subject, type: 'steward', projectId, incidentId: id });
  }

  await logAnswer(tx, cardId, known, incident);

  const wasEscalated = Boolean(known?.escalatedAt);
  if (wasEscalated && known?.resetsAt !== incident.resetsAt) await announce(tx, { topic: 'notifications', projectId });
  // Only the trouble that a slot was found in is old news.
  const cause = incident.atDiscovery && !wasEscalated ? discoveryOn(projectId, runner.id) : causeOf(incident);
  return {
    about: { projectId, cardId, incidentId: id, subject: `incident:${id}` },
    escalation: { ...escalationOf(incident, card?.title ?? sessionName ?? subjectOf(incident), runner.name), cause },
  };
}

export async function applyIncident(tx: Store, runner: RunnerRef, incident: Incident, entry: Entry): Promise<void> {
  const copied = await copyIncident(tx, runner, incident, entry);
  if (!copied) return;
  // An escalated incident can change while Steward deals with something else in it, which is no news.
  const quiet = entry.change !== 'escalated' || entry.outdated;
  await tell(tx, copied.about, needsAMessage(incident) ? [{ ...copied.escalation, quiet }] : []);
}

async function likelyResolution(tx: Store, { taskId, slotId, runId, dutyId }: Incident): Promise<Resolution> {
  if (dutyId) return (await tx.duty.count({ where: { id: dutyId } })) > 0 ? 'recovered' : 'unconfigured';
  if (taskId !== null) {
    const live = await tx.card.count({ where: { id: taskId, status: { in: ['running', 'waiting'] } } });
    return live > 0 ? 'moved' : 'round_ended';
  }
  const where = { id: slotId ?? runId ?? '', endedAt: null };
  return (await tx.slot.count({ where })) + (await tx.run.count({ where })) > 0 ? 'moved' : 'session_over';
}

/** A live incident that a snapshot lacks is over. Those come first, so that no new one joins news that is over. */
export async function replaceIncidents(
  tx: Store,
  runner: RunnerRef,
  present: Incident[],
  rebuilt: Set<string>,
): Promise<void> {
  const missing = { runnerId: runner.id, live: true, id: { notIn: present.map(({ id }) => id) } };
  const over: Incident[] = [];
  for (const { record } of await tx.incident.findMany({ where: missing })) {
    const incident = incidentRecord.parse(record);
    const resolution = await likelyResolution(tx, incident);
    over.push({ ...incident, status: 'resolved', resolvedAt: Date.now(), resolution });
  }

  for (const incident of [...over, ...present]) {
    const copied = await copyIncident(tx, runner, incident);
    if (!copied || rebuilt.has(incident.projectId)) continue;
    await tell(tx, copied.about, needsAMessage(incident) ? [copied.escalation] : []);
  }
}
