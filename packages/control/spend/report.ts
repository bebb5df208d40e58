/** The Spend page: usage over some days of the reader's calendar. */
import { addSpend, dayOf, hours, MOST_SPEND_DAYS } from '@steward/core';
import type { SpendPeriod, SpendReport } from '@steward/protocol';
import { DateTime } from 'luxon';
import type { Caller } from '../access/caller.ts';
import { inProjects, type ProjectRef, readableProjects } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { CARD_REF, type Store } from '../store.ts';
import { serverZone } from './ledger.ts';
import { costliestFirst, groupItems, summarise } from './totals.ts';
import { type Item, loadItems } from './usage.ts';

const LISTED_CARDS = 20;
const DAY_MS = hours(24);

type Period = {
  zone: string;
  from: string;
  to: string;
  /** An item's `span` is its place here. */
  days: string[];
  projects: ProjectRef[];
  items: Item[];
  cards: Map<string, { id: string; number: number; title: string }>;
};

const shift = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

export function daysIn(
  asked: Pick<SpendPeriod, 'days' | 'from' | 'to'>,
  zone: string,
): Pick<Period, 'from' | 'to' | 'days'> {
  const to = asked.to ?? dayOf(Date.now(), zone);
  const from = asked.from ?? shift(to, 1 - asked.days);
  if (from < '2000' || to > '3000') throw new Refusal('BAD_REQUEST', 'Choose dates from the year 2000 to 2999.');
  const length = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
  if (length < 1) throw new Refusal('BAD_REQUEST', `from is after ${to}. Choose an earlier day.`);
  if (length > MOST_SPEND_DAYS) {
    throw new Refusal('BAD_REQUEST', `That is ${length} days, and the limit is ${MOST_SPEND_DAYS}. Ask for fewer.`);
  }
  return { from, to, days: Array.from({ length }, (_, index) => shift(from, index)) };
}

export async function loadPeriod(store: Store, caller: Caller, asked: SpendPeriod): Promise<Period> {
  const projects = (await readableProjects(store, caller, asked.project)).map(({ id, name }) => ({ id, name }));
  const zone = asked.zone ?? (await store.user.findUnique({ where: { id: caller.id } }))?.zone ?? serverZone();
  const { from, to, days } = daysIn(asked, zone);
  const bounds = [...days, shift(to, 1)].map((day) => DateTime.fromISO(day, { zone }).toMillis());
  const items = await loadItems(store, { projectIds: projects.map(({ id }) => id), bounds });
  const ids = [...new Set(items.flatMap(({ subjectId, round }) => (round > 0 ? subjectId : [])))];
  const cards = await store.card.findMany({ ...CARD_REF, where: { ...inProjects(projects), id: { in: ids } } });
  return { zone, from, to, days, projects, items, cards: new Map(cards.map((card) => [card.id, card])) };
}

export async function getSpend({ prisma }: Control, caller: Caller, asked: SpendPeriod): Promise<SpendReport> {
  const { zone, from, to, days, projects, items, cards } = await loadPeriod(prisma, caller, asked);
  const byDay = groupItems(items, ({ span }) => span);
  const byProject = groupItems(items, ({ projectId }) => projectId);
  const spentOnCards = projects.flatMap((project) =>
    [...groupItems(byProject.get(project.id) ?? [], ({ subjectId }) => cards.get(subjectId))].flatMap(([task, own]) =>
      task ? { project, task, ...addSpend(own) } : [],
    ),
  );
  return {
    ...{ zone, from, to, ...summarise(items) },
    days: days.map((day, span) => ({ day, ...summarise(byDay.get(span) ?? []) })),
    projects: projects
      .map((project) => ({ project, ...addSpend(byProject.get(project.id) ?? []) }))
      .sort(costliestFirst),
    cards: spentOnCards.sort(costliestFirst).slice(0, LISTED_CARDS),
  };
}
