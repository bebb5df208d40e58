/** The daily template: done, stuck and why, waiting on you, spend. */
import { describeAction, describeResolution, describeTrouble, type Incident, type Instant } from '@steward/core';
import { type DigestView, digestView, incidentRecord } from '@steward/protocol';
import type { z } from 'zod';
import { loadCards, UNFINISHED } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import { gistOf } from '../notify/concerns.ts';
import { CARD_REF, iso, type Store } from '../store.ts';
import type { Window } from './due.ts';
import { spendIn } from './usage.ts';

export const digestContent = digestView.pick({ done: true, stuck: true, waiting: true, spend: true });

type Line = DigestView['done'][number];

function lineAbout(card: { id: string; number: number; title: string }, text: string, at: Date | Instant): Line {
  return { taskId: card.id, number: card.number, title: card.title, text, at: iso(at) };
}

/** One line for each card: the last thing that happened to it. One that was sent back or cancelled since is not done. */
async function doneIn(store: Store, projectId: string, { from, to }: Window): Promise<Line[]> {
  const entries = await store.activity.findMany({
    where: {
      ...{ projectId, type: 'card', event: { in: ['finished', 'merged', 'marked_done'] } },
      recordedAt: { gte: new Date(from), lt: new Date(to) },
      card: { status: { in: ['review', 'done'] } },
    },
    include: { card: CARD_REF },
    orderBy: { id: 'asc' },
  });
  const lines = entries.flatMap(({ card, text, at }) => (card ? [lineAbout(card, text, at)] : []));
  return [...new Map(lines.map((line) => [line.taskId, line])).values()];
}

/** "API error · the model’s API failed · nudged 1/2 · the work moved again" */
function tellStory(incident: Incident): string {
  const { status, actions } = incident;
  const endings = { open: 'Steward is on it', escalated: 'needs you', resolved: describeResolution(incident) };
  return [describeTrouble(incident), actions.map(describeAction).join(', '), endings[status]]
    .filter(Boolean)
    .join(' · ');
}

async function stuckIn(store: Store, projectId: string, { from, to }: Window): Promise<DigestView['stuck']> {
  const rows = await store.incident.findMany({
    where: { projectId, openedAt: { lt: new Date(to) }, OR: [{ live: true }, { recordedAt: { gte: new Date(from) } }] },
    include: { card: CARD_REF },
    orderBy: [{ live: 'desc' }, { openedAt: 'asc' }],
  });
  return rows.flatMap(({ card, record }) => {
    const incident = incidentRecord.parse(record);
    const { id: incidentId, kind, status, openedAt } = incident;
    return card ? [{ ...lineAbout(card, tellStory(incident), openedAt), incidentId, kind, status }] : [];
  });
}

async function waitingNow(store: Store, projectId: string): Promise<Line[]> {
  const lines = (await loadCards(store, { projectId, ...UNFINISHED })).flatMap((card) => {
    const { need, status } = standingOf(card);
    const wait = need ?? (status === 'review' ? { text: 'ready for review, unverified', since: card.updatedAt } : null);
    return wait ? [lineAbout({ ...card, ...card.fields }, gistOf(wait.text), wait.since)] : [];
  });
  return lines.sort((a, b) => a.at.localeCompare(b.at));
}

export async function composeDigest(
  store: Store,
  projectId: string,
  window: Window,
): Promise<z.output<typeof digestContent>> {
  return {
    done: await doneIn(store, projectId, window),
    stuck: await stuckIn(store, projectId, window),
    waiting: await waitingNow(store, projectId),
    spend: await spendIn(store, projectId, window),
  };
}
