/** What is going on with cards. Few of a board's thousand have any of it, so it is read apart from their rows. */
import type { Incident } from '@steward/core';
import type { Prisma } from '@steward/db';
import { incidentRecord, order } from '@steward/protocol';
import type { Store } from '../store.ts';
import type { PendingCommand } from './card.ts';

/** By card: its live incidents, newest first, and its unanswered commands, oldest first. */
export type Goings = { incidents: Map<string | null, Incident[]>; pending: Map<string | null, PendingCommand[]> };

function byCard<Row extends { cardId: string | null }, T>(rows: Row[], read: (row: Row) => T): Map<string | null, T[]> {
  const lists = new Map<string | null, T[]>();
  for (const row of rows) lists.set(row.cardId, [...(lists.get(row.cardId) ?? []), read(row)]);
  return lists;
}

export async function loadGoings(store: Store, cards: Prisma.CardWhereInput): Promise<Goings> {
  const card = { is: cards };
  const incidents = await store.incident.findMany({
    where: { live: true, card },
    orderBy: { openedAt: 'desc' },
    select: { cardId: true, record: true },
  });
  const commands = await store.command.findMany({ where: { handledAt: null, card }, orderBy: { seq: 'asc' } });
  return {
    incidents: byCard(incidents, ({ record }) => incidentRecord.parse(record)),
    pending: byCard(commands, (command) => ({ ...command, order: order.parse(command.order) })),
  };
}
