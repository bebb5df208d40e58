/** Everything that waits on a person, across their projects. */
import { describeTrouble, isToldByProposal, lastRound, openQuestion } from '@steward/core';
import type { InboxItem, InboxView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, type Membership, membershipsOf, operatesIn } from '../access/roles.ts';
import { type Card, loadCards, UNDER_WAY } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import { viewCard } from '../cards/views.ts';
import type { Control } from '../control.ts';
import { type KnownIncident, loadIncidents, viewIncident } from '../incidents/views.ts';
import { viewSessions } from '../sessions/views.ts';
import { iso, type Store } from '../store.ts';

const BRIEF_SHOWN_CHARS = 400;

/** A proposal is decided on its brief, so the inbox has the start of each, by card. */
async function proposalsOf(store: Store, cards: Card[]): Promise<Map<string, string>> {
  const ids = cards.filter((card) => standingOf(card).status === 'proposed').map(({ id }) => id);
  if (ids.length === 0) return new Map();
  const rows = await store.card.findMany({ where: { id: { in: ids } }, select: { id: true, brief: true } });
  const startOf = (text: string): string =>
    text.length > BRIEF_SHOWN_CHARS ? `${text.slice(0, BRIEF_SHOWN_CHARS).replace(/\p{Surrogate}$/u, '')}…` : text;
  return new Map(rows.map(({ id, brief }) => [id, startOf(brief.trim())]));
}

function cardItem(card: Card, projects: Membership[], incidents: KnownIncident[], proposal?: string): InboxItem {
  const { id, project, task } = card;
  const view = viewCard(card, operatesIn(projects, project.id));
  const round = task && lastRound(task);
  const known = incidents.find(({ incident }) => incident.id === card.incident?.id);
  const asked = round && openQuestion(task) ? { round: round.number, question: round.questions.length } : null;
  const since = view.need?.since ?? iso(round?.ending?.at ?? card.updatedAt);
  const trouble = known && `${known.incident.id}.${known.incident.kind}`;
  return {
    ...{ type: 'card', project, since, card: view, asked },
    key: [id, view.status, round?.number, asked?.question, view.pausedTree, trouble].filter(Boolean).join('.'),
    text: proposal || (view.need?.text ?? round?.candidate?.summary ?? ''),
    incident: known ? viewIncident(known) : null,
  };
}

/** A hindrance is one instruction, so it is one item however many cards wait behind it. */
function hindranceItems(cards: Card[]): InboxItem[] {
  const items = new Map<string, InboxItem & { type: 'hindrance' }>();
  for (const card of cards) {
    const { project, runner, hindrance } = card;
    const need = hindrance && standingOf(card).need;
    if (!need) continue;
    const key = [project.id, runner?.id, need.text].join('.');
    const others = items.get(key);
    const since = iso(Math.min(need.since, others ? Date.parse(others.since) : need.since));
    items.set(key, { type: 'hindrance', key, project, since, text: need.text, cards: (others?.cards ?? 0) + 1 });
  }
  return [...items.values()];
}

async function cardlessItems(
  control: Control,
  projects: Membership[],
  incidents: KnownIncident[],
): Promise<InboxItem[]> {
  const troubled = projects.filter(({ id }) => incidents.some((each) => each.sessionId && each.project.id === id));
  const sessions = troubled.length > 0 ? await viewSessions(control, troubled) : [];
  return incidents.flatMap((known): InboxItem[] => {
    const { project, sessionId, incident } = known;
    const wait = {
      ...{ key: `${incident.id}.${incident.kind}`, project, incident: viewIncident(known) },
      ...{ since: iso(incident.escalatedAt ?? incident.since), text: describeTrouble(incident) },
    };
    if (incident.kind === 'budget' && incident.taskId === null) return [{ ...wait, type: 'budget' }];
    if (known.hostId) return [{ ...wait, type: 'runner' }];
    if (incident.dutyId) return isToldByProposal(incident) ? [] : [{ ...wait, type: 'duty' }];
    const session = sessions.find(({ id }) => id === sessionId);
    return session ? [{ ...wait, type: 'session', session }] : [];
  });
}

const longestFirst = (items: InboxItem[]): InboxItem[] =>
  items.sort((a, b) => a.since.localeCompare(b.since) || a.key.localeCompare(b.key));

export async function inboxOf(control: Control, projects: Membership[]): Promise<InboxView> {
  const { prisma } = control;
  const cards = await loadCards(prisma, { ...inProjects(projects), ...UNDER_WAY });
  const live = await loadIncidents(prisma, { ...inProjects(projects), live: true });
  const escalated = live.filter(({ incident }) => incident.status === 'escalated');
  const proposals = await proposalsOf(prisma, cards);
  const itemsIn = (column: 'needs_you' | 'review'): InboxItem[] =>
    cards
      .filter((card) => standingOf(card).column === column)
      .map((card) => cardItem(card, projects, escalated, proposals.get(card.id)));
  return {
    needsYou: longestFirst([
      ...itemsIn('needs_you'),
      ...hindranceItems(cards),
      ...(await cardlessItems(control, projects, escalated)),
    ]),
    review: longestFirst(itemsIn('review')),
  };
}

export const getInbox = async (control: Control, caller: Caller): Promise<InboxView> =>
  inboxOf(control, await membershipsOf(control.prisma, caller));
