/** Writes one project's copy of an alarm, with its Activity and its notification. */
import { describeResolution, describeTrouble, type Incident, KIND_WORDS } from '@steward/core';
import { incidentRecord } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import type { RunnerRef } from '../link/runners.ts';
import type { Concern } from '../notify/concerns.ts';
import { tell } from '../notify/tell.ts';
import { type Store, toJson } from '../store.ts';
import { alarmIdOf } from './copies.ts';

export async function recordAlarm(tx: Store, host: RunnerRef, incident: Incident): Promise<void> {
  const { id, projectId, kind, openedAt, resolvedAt, note } = incident;
  const at = resolvedAt ?? openedAt;
  const copy = { record: toJson(incidentRecord, incident), live: resolvedAt === null, recordedAt: new Date(at) };
  const create = { id, projectId, hostId: host.id, openedAt: new Date(openedAt), ...copy };
  await tx.incident.upsert({ where: { id }, create, update: copy });

  const text = [host.name, describeTrouble(incident), note].filter(Boolean).join(' · ');
  const news = copy.live
    ? { event: 'needs_you', text: `Needs you: ${text}` }
    : { event: 'resolved', text: `Resolved: ${host.name} · ${KIND_WORDS[kind]} · ${describeResolution(incident)}` };
  await recordActivity(tx, { ...news, at, type: 'steward', projectId, incidentId: id });

  const concern: Concern = { key: kind, text, cause: { name: 'host', scope: alarmIdOf(id) ?? id, resetsAt: null } };
  await tell(tx, { projectId, cardId: null, incidentId: id, subject: `incident:${id}` }, copy.live ? [concern] : []);
}
