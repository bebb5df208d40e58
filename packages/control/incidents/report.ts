import { isDeepStrictEqual } from 'node:util';
import type { Incident, IncidentChange, Instant } from '@steward/core';
import { incidentRecord } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import { escalationOf } from '../notify/concerns.ts';
import { type Reporter, tell } from '../notify/tell.ts';
import { type Store, toJson } from '../store.ts';
import { newsOfChange, newsSince } from './news.ts';

/** `entry` is the journal's account of what changed. A snapshot has none. */
export async function applyIncident(
  tx: Store,
  runner: Reporter,
  incident: Incident,
  entry?: { change: IncidentChange; at: Instant },
): Promise<void> {
  const { id, projectId, taskId, status } = incident;
  const row = await tx.incident.findUnique({ where: { id } });
  if (row && (row.projectId !== projectId || row.runnerId !== runner.id)) return;
  const known = row && incidentRecord.parse(row.record);
  if (!entry && isDeepStrictEqual(known, incident)) return;

  const card = await tx.card.findFirst({ where: { id: taskId, projectId }, select: { id: true, title: true } });
  const cardId = card?.id ?? null;
  const copy = {
    cardId,
    record: toJson(incidentRecord, incident),
    live: status !== 'resolved',
    recordedAt: new Date(),
  };
  const identity = { id, projectId, runnerId: runner.id, openedAt: new Date(incident.openedAt) };
  await tx.incident.upsert({ where: { id }, create: { ...identity, ...copy }, update: copy });

  for (const news of entry ? newsOfChange(entry.change, incident, entry.at) : newsSince(known, incident)) {
    await recordActivity(tx, { ...news, type: 'steward', projectId, cardId, incidentId: id });
  }

  const about = { projectId, cardId, subject: `incident:${id}` };
  const escalation = escalationOf(incident, card?.title ?? taskId, runner.name);
  // One that began and ended inside a gap is told too, and is settled at once by the next line.
  if (!entry && status !== 'escalated' && !known?.escalatedAt && incident.escalatedAt) {
    await tell(tx, about, [escalation]);
  }
  // An escalated incident can change while Steward deals with something else in it, which is no news.
  const quietly = entry !== undefined && entry.change !== 'escalated';
  await tell(tx, about, status === 'escalated' ? [escalation] : [], { quietly });
}

/** A live incident that a snapshot lacks is over. */
export async function resolveMissing(tx: Store, runner: Reporter, present: Incident[]): Promise<void> {
  const ids = new Set(present.map(({ id }) => id));
  const live = await tx.incident.findMany({ where: { runnerId: runner.id, live: true } });
  for (const { record } of live.filter(({ id }) => !ids.has(id))) {
    const incident = incidentRecord.parse(record);
    const card = await tx.card.findUnique({ where: { id: incident.taskId }, select: { status: true } });
    const resolution = card?.status === 'running' || card?.status === 'waiting' ? 'moved' : 'round_ended';
    await applyIncident(tx, runner, { ...incident, status: 'resolved', resolvedAt: Date.now(), resolution });
  }
}
