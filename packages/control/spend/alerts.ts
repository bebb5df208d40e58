/** What one project's members are told of its ledger. No line about the ceiling holds a figure: those are the owner's. */
import {
  describeUse,
  gistOf,
  type Incident,
  type IncidentChange,
  type Instant,
  LIMITS,
  NOTICE_PERCENT,
  type SpendHalt,
} from '@steward/core';
import { incidentRecord } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import { newId } from '../ids.ts';
import { newsOfChange } from '../incidents/news.ts';
import { announce } from '../live/changes.ts';
import { causeOf } from '../notify/causes.ts';
import type { Concern } from '../notify/concerns.ts';
import { tell } from '../notify/tell.ts';
import { type Store, toJson } from '../store.ts';
import type { Ledger, ProjectLedger } from './ledger.ts';

/** The subject of a project's notices, which are no incidents. */
export const NOTICES = 'budget';

type Alarm = { reason: SpendHalt | 'unpriced'; text: string; note: string | null; resetsAt: Instant | null };

function alarmsOf({ ceiling, resetsAt }: Ledger, own: ProjectLedger): Alarm[] {
  const { project, halts, used, limit, unpricedModels } = own;
  const use = describeUse(used, limit);
  const words = {
    budget_spent: { text: `${project.name} · the daily budget is spent (${use}), so no new work starts`, note: use },
    ceiling_spent: { text: 'The daily ceiling across all projects is spent, so no new work starts', note: null },
  };
  const alarms: Alarm[] = halts.map((reason) => ({ reason, resetsAt, ...words[reason] }));
  if (unpricedModels.length > 0 && (limit.microUsd !== null || ceiling.limit.microUsd !== null)) {
    const note = gistOf(`no price for ${unpricedModels.join(', ')}`)
      .slice(0, LIMITS.noteChars)
      .replace(/\p{Cs}$/u, '');
    const text = `${project.name} · ${note}, so the dollar limit cannot count it · the owner can add one under Spend`;
    alarms.push({ reason: 'unpriced', text, note, resetsAt: null });
  }
  return alarms;
}

/** A limit that goes past the notice's mark and its end in one step needs no notice. */
function noticesOf({ day, ceiling }: Ledger, { project, used, limit, percent }: ProjectLedger): Concern[] {
  const notices: Concern[] = [];
  if (percent >= NOTICE_PERCENT) {
    const text = `${project.name} · ${percent}% of the daily budget is used (${describeUse(used, limit)})`;
    notices.push({ key: `budget:${day}`, text, quiet: percent >= 100 });
  }
  if (ceiling.percent >= NOTICE_PERCENT) {
    const text = `${NOTICE_PERCENT}% of the daily ceiling across all projects is used`;
    const cause = { name: 'ceiling', scope: `notice ${day}`, resetsAt: null } as const;
    notices.push({ key: `ceiling:${day}`, text, cause, quiet: ceiling.percent >= 100 });
  }
  return notices;
}

function incidentFor(projectId: string, { reason, note, resetsAt }: Alarm, now: Instant): Incident {
  return {
    ...{ id: newId(), projectId, agent: null, taskId: null, round: null, slotId: null, runId: null },
    ...{ kind: 'budget', status: 'escalated', reason, note, resetsAt, openedAt: now, since: now, escalatedAt: now },
    ...{ resolvedAt: null, resolution: null, earlier: [], actions: [], evidence: null, excerpt: null },
    atDiscovery: false,
  };
}

async function record(tx: Store, change: IncidentChange, incident: Incident, text: string | null): Promise<void> {
  const { id, projectId, reason, openedAt, resolvedAt } = incident;
  const copy = { record: toJson(incidentRecord, incident), live: resolvedAt === null, recordedAt: new Date() };
  const create = { id, projectId, openedAt: new Date(openedAt), ...copy };
  await tx.incident.upsert({ where: { id }, create, update: copy });
  for (const news of newsOfChange(change, incident, resolvedAt ?? openedAt)) {
    await recordActivity(tx, { ...news, type: 'steward', projectId, incidentId: id });
  }
  const concerns = text === null ? [] : [{ key: `budget:${reason}`, text, cause: causeOf(incident) }];
  await tell(tx, { projectId, cardId: null, incidentId: id, subject: `incident:${id}` }, concerns);
  await announce(tx, { topic: 'project', projectId });
}

export async function tellOfLedger(tx: Store, ledger: Ledger, own: ProjectLedger, now: Instant): Promise<void> {
  const projectId = own.project.id;
  const rows = await tx.incident.findMany({ where: { projectId, live: true, runnerId: null } });
  const live = rows.map((row) => incidentRecord.parse(row.record)).filter(({ kind }) => kind === 'budget');
  const alarms = alarmsOf(ledger, own);
  for (const incident of live.filter(({ reason }) => !alarms.some((alarm) => alarm.reason === reason))) {
    const ending = { status: 'resolved', resolvedAt: now, resolution: 'within_budget' } as const;
    await record(tx, 'resolved', { ...incident, ...ending }, null);
  }
  for (const alarm of alarms) {
    const known = live.find(({ reason }) => reason === alarm.reason);
    const { resetsAt, text } = alarm;
    if (!known) await record(tx, 'escalated', incidentFor(projectId, alarm, now), text);
    else if (known.resetsAt !== resetsAt) await record(tx, 'updated', { ...known, resetsAt }, text);
  }
  await tell(tx, { projectId, cardId: null, subject: NOTICES }, noticesOf(ledger, own));
}
