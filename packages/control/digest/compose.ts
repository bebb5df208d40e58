/** The template: done, stuck and why, waiting on you, standing work, the spend, and the receipt. */
import {
  describeAction,
  describeResolution,
  describeTrouble,
  finishOf,
  gistOf,
  type Incident,
  type Instant,
  type Period,
  type Run,
} from '@steward/core';
import { type DigestView, digestView, runRecord } from '@steward/protocol';
import type { z } from 'zod';
import { loadCards, UNFINISHED } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import { type KnownIncident, loadIncidents, sessionsInNeed } from '../incidents/views.ts';
import { spendIn } from '../spend/totals.ts';
import { CARD_REF, iso, type Store } from '../store.ts';
import { receiptFor } from './receipt.ts';
import { standingIn } from './standing.ts';
import type { Watcher } from './watch.ts';

const MOST_LINES = 30;

export const digestContent = digestView.pick({
  done: true,
  stuck: true,
  waiting: true,
  standing: true,
  spend: true,
  more: true,
  receipt: true,
});

type Line = DigestView['done'][number];

function lineAbout(card: { id: string; number: number; title: string }, text: string, at: Date | Instant): Line {
  return { taskId: card.id, number: card.number, sessionId: null, title: card.title, text, at: iso(at) };
}

function lineAboutIncident({ task, sessionId, subject, incident }: KnownIncident, text: string, at: Instant): Line {
  return task
    ? lineAbout(task, text, at)
    : {
        taskId: null,
        number: null,
        ...(incident.dutyId ? { sessionId: null, dutyId: incident.dutyId } : { sessionId }),
        title: subject || 'The project',
        text,
        at: iso(at),
        kind: incident.kind,
      };
}

/** One line for each card: the last thing that happened to it. One that was sent back or cancelled since is not done. */
async function doneIn(store: Store, projectId: string, { from, to }: Period): Promise<Line[]> {
  const entries = await store.activity.findMany({
    where: {
      ...{ projectId, type: 'card', event: { in: ['finished', 'landed', 'merged', 'reported', 'marked_done'] } },
      recordedAt: { gte: new Date(from), lt: new Date(to) },
      card: { status: { in: ['review', 'done'] } },
    },
    include: { card: CARD_REF },
    orderBy: { id: 'asc' },
  });
  const lines = entries.flatMap(({ card, text, at }) => (card ? [lineAbout(card, text, at)] : []));
  return [...new Map(lines.map((line) => [line.taskId, line])).values()];
}

/** One line for each kind of run. */
async function runsDoneIn(store: Store, projectId: string, { from, to }: Period): Promise<Line[]> {
  const rows = await store.run.findMany({
    where: {
      projectId,
      recordedAt: { gte: new Date(from), lt: new Date(to) },
      record: { path: ['exitCode'], equals: 0 },
    },
    orderBy: { endedAt: 'asc' },
  });
  const kinds = new Map<string, { count: number; last: Run }>();
  for (const last of rows.map(({ record }) => runRecord.parse(record))) {
    kinds.set(last.kind, { count: (kinds.get(last.kind)?.count ?? 0) + 1, last });
  }
  return [...kinds].map(([title, { count, last }]) => ({
    ...{ taskId: null, number: null, sessionId: count === 1 ? last.id : null, title },
    text: `${count} ${count === 1 ? 'run' : 'runs'} ended well`,
    at: iso(last.endedAt ?? last.startedAt),
  }));
}

/** "API error · the model’s API failed · nudged 1/2 · the work moved again" */
function tellStory(incident: Incident): string {
  const { status, actions, earlier } = incident;
  const endings = { open: 'Steward is on it', escalated: 'needs you', resolved: describeResolution(incident) };
  const troubles = [...earlier, incident].map(describeTrouble).join(', then ');
  return [troubles, actions.map(describeAction).join(', '), endings[status]].filter(Boolean).join(' · ');
}

/** A duty that needs a person is under Waiting and under Standing work already. */
function stuckLines(incidents: KnownIncident[]): DigestView['stuck'] {
  const told = incidents.filter(({ incident }) => !(incident.dutyId && incident.status === 'escalated'));
  const lines = told.toReversed().map((known) => {
    const { id: incidentId, kind, status, openedAt } = known.incident;
    return { ...lineAboutIncident(known, tellStory(known.incident), openedAt), incidentId, kind, status };
  });
  return lines.sort((a, b) => Number(a.status === 'resolved') - Number(b.status === 'resolved'));
}

async function waitingNow(store: Store, projectId: string): Promise<Line[]> {
  const lines = (await loadCards(store, { projectId, ...UNFINISHED })).flatMap((card) => {
    const { need, status } = standingOf(card);
    const text = `ready for review, ${card.task && finishOf(card.task) === 'proven' ? 'proven' : 'unverified'}`;
    const wait = need ?? (status === 'review' ? { text, since: card.updatedAt } : null);
    return wait ? [lineAbout({ ...card, ...card.fields }, gistOf(wait.text), wait.since)] : [];
  });
  for (const known of await sessionsInNeed(store, projectId)) {
    const { incident } = known;
    lines.push(lineAboutIncident(known, describeTrouble(incident), incident.escalatedAt ?? incident.since));
  }
  return lines.sort((a, b) => a.at.localeCompare(b.at));
}

export async function composeDigest(
  store: Store,
  projectId: string,
  window: Period,
  watchers: Watcher[],
): Promise<z.output<typeof digestContent>> {
  const incidents = await loadIncidents(store, {
    projectId,
    openedAt: { lt: new Date(window.to) },
    OR: [{ live: true }, { recordedAt: { gte: new Date(window.from) } }],
  });
  const done = [...(await doneIn(store, projectId, window)), ...(await runsDoneIn(store, projectId, window))];
  const stuck = stuckLines(incidents);
  const waiting = await waitingNow(store, projectId);
  const beyond = (lines: Line[]): number => Math.max(lines.length - MOST_LINES, 0);
  return {
    done: done.slice(0, MOST_LINES),
    stuck: stuck.slice(0, MOST_LINES),
    waiting: waiting.slice(0, MOST_LINES),
    ...(await standingIn(store, projectId, window, watchers)),
    more: { done: beyond(done), stuck: beyond(stuck), waiting: beyond(waiting) },
    spend: await spendIn(store, projectId, window),
    receipt: await receiptFor(store, window, incidents, watchers),
  };
}
