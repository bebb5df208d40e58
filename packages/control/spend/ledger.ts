/** Today's spend against every limit. All budgets share one day, so that the ceiling and the projects turn together. */
import {
  addSpend,
  budgetOf,
  dayOf,
  type Instant,
  isSpent,
  type Limit,
  percentUsed,
  type SpendHalt,
} from '@steward/core';
import type { Meter } from '@steward/protocol';
import { DateTime } from 'luxon';
import type { ProjectRef } from '../access/roles.ts';
import { settingsOf } from '../projects/settings.ts';
import type { Store } from '../store.ts';
import { type Item, loadItems } from './usage.ts';

export const THE_CEILING = { id: 1 };

export const serverZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

type Today = { zone: string; day: string; bounds: [from: Instant, to: Instant]; ceiling: Limit };

export async function loadToday(store: Store, now: Instant): Promise<Today> {
  const row = await store.ceiling.findUnique({ where: THE_CEILING });
  const zone = row?.zone ?? serverZone();
  const local = DateTime.fromMillis(now, { zone });
  return {
    ...{ zone, day: dayOf(now, zone) },
    bounds: [local.startOf('day').toMillis(), local.plus({ days: 1 }).startOf('day').toMillis()],
    ceiling: { microUsd: Number(row?.microUsd) || null, tokens: Number(row?.tokens) || null },
  };
}

export type ProjectLedger = Meter & { project: ProjectRef; halts: SpendHalt[]; unpricedModels: string[] };
export type Ledger = { zone: string; day: string; resetsAt: Instant; ceiling: Meter; projects: ProjectLedger[] };

function meterOf(items: Item[], limit: Limit): Meter {
  const used = addSpend(items);
  return { limit, used, percent: percentUsed(used, limit) };
}

export async function loadLedger(store: Store, now: Instant): Promise<Ledger> {
  const { zone, day, bounds, ceiling: limit } = await loadToday(store, now);
  const items = await loadItems(store, { bounds });
  const ceiling = meterOf(items, limit);
  const rows = await store.project.findMany({ orderBy: { name: 'asc' } });
  const projects = rows.map((row): ProjectLedger => {
    const own = items.filter(({ projectId }) => projectId === row.id);
    const meter = meterOf(own, budgetOf(settingsOf(row)));
    const halts: SpendHalt[] = [];
    if (isSpent(meter.used, meter.limit)) halts.push('budget_spent');
    if (isSpent(ceiling.used, limit)) halts.push('ceiling_spent');
    const unpricedModels = [...new Set(own.flatMap(({ model, costMicroUsd }) => (costMicroUsd === null ? model : [])))];
    return { ...meter, project: { id: row.id, name: row.name }, halts, unpricedModels };
  });
  return { zone, day, resetsAt: bounds[1], ceiling, projects };
}
