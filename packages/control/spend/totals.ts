/** Sums of usage, for the digest, a card and the Fleet page. */
import { addSpend, addTokens, type Instant, minutes, type Spend } from '@steward/core';
import type { CardSpend, SpendSummary } from '@steward/protocol';
import type { ProjectRef } from '../access/roles.ts';
import type { Store } from '../store.ts';
import { type Item, loadItems } from './usage.ts';

export function groupItems<Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

export const costliestFirst = (a: Spend, b: Spend): number =>
  b.pricedMicroUsd - a.pricedMicroUsd || b.totalTokens - a.totalTokens;

export function summarise(items: Item[]): SpendSummary {
  const models = [...groupItems(items, ({ model }) => model)].map(([model, own]) => ({
    ...{ model, ...addSpend(own) },
    tokens: own.map(({ tokens }) => tokens).reduce((sum, tokens) => addTokens(sum, tokens)),
  }));
  return { ...addSpend(items), models: models.sort((a, b) => costliestFirst(a, b) || a.model.localeCompare(b.model)) };
}

/** Usage is kept by the minute, so one that `from` or `to` falls inside counts whole. */
export async function spendIn(
  store: Store,
  projectId: string,
  { from, to }: { from: Instant; to: Instant },
): Promise<SpendSummary> {
  return summarise(await loadItems(store, { projectIds: [projectId], bounds: [from - (from % minutes(1)), to] }));
}

export async function spendOfCard(
  store: Store,
  { id, project }: { id: string; project: ProjectRef },
): Promise<CardSpend> {
  const items = await loadItems(store, { projectIds: [project.id], subjectIds: [id] });
  const rounds = [...groupItems(items, ({ round }) => round)].map(([number, own]) => ({ number, ...addSpend(own) }));
  return { ...addSpend(items), rounds };
}

/** The spend of a slot or a run, or of one round of a task. */
export type Spent = (subjectId: string, round?: number) => Spend;

export async function spendOfSessions(
  store: Store,
  projects: ProjectRef[],
  subjects: { id: string }[],
): Promise<Spent> {
  const selection = { projectIds: projects.map(({ id }) => id), subjectIds: subjects.map(({ id }) => id) };
  const bySubject = groupItems(await loadItems(store, selection), ({ subjectId }) => subjectId);
  return (subjectId, round) =>
    addSpend((bySubject.get(subjectId) ?? []).filter((item) => item.round === (round ?? item.round)));
}
