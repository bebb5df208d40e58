/** A card with all the facts that its place on the board follows from. */
import { type CardFields, type Incident, statusOf, type Task } from '@steward/core';
import type { Prisma } from '@steward/db';
import {
  type CheckoutRecord,
  cardFields,
  checkoutRecord,
  incidentRecord,
  type Order,
  order,
  taskRecord,
} from '@steward/protocol';
import { noSuchCard, type ProjectRef } from '../access/roles.ts';
import type { Store } from '../store.ts';

export type PendingCommand = { id: string; by: string; createdAt: Date; order: Order };

export type Card = {
  id: string;
  number: number;
  position: number;
  project: ProjectRef;
  /** Lists do not need the brief, which can be long: see `briefOf`. */
  fields: Omit<CardFields, 'brief'>;
  runnerId: string | null;
  /** As the runner last reported it, with an empty brief. */
  task: Task | null;
  /** The live one. */
  incident: Incident | null;
  /** Oldest first. */
  pending: PendingCommand[];
  /** What keeps it in the queue. */
  hindrance: (NonNullable<CheckoutRecord['hindrance']> & { path: string }) | null;
  refusal: string | null;
  createdAt: Date;
  updatedAt: Date;
};

export const UNFINISHED = { status: { notIn: ['done', 'cancelled'] } } satisfies Prisma.CardWhereInput;

const FACTS = {
  omit: { brief: true },
  include: {
    project: { select: { id: true, name: true, checkouts: true } },
    incidents: { where: { live: true }, orderBy: { openedAt: 'desc' }, select: { record: true } },
    commands: { where: { handledAt: null }, orderBy: { seq: 'asc' } },
  },
} satisfies Prisma.CardDefaultArgs;
type Row = Prisma.CardGetPayload<typeof FACTS>;

const fieldsBesideBrief = cardFields.omit({ brief: true });

function hindranceOn({ project, runnerId }: Row): Card['hindrance'] {
  const checkout = project.checkouts.find((each) => each.runnerId === runnerId);
  if (!checkout) return null;
  const { hindrance, path } = checkoutRecord.parse(checkout.record);
  return hindrance && { ...hindrance, path };
}

function readCard(row: Row): Card {
  const { id, number, position, runnerId, refusal, createdAt, updatedAt } = row;
  const task = taskRecord.nullable().parse(row.task);
  const incidents = row.incidents.map(({ record }) => incidentRecord.parse(record));
  return {
    ...{ id, number, position, runnerId, refusal, createdAt, updatedAt, task },
    project: { id: row.project.id, name: row.project.name },
    fields: fieldsBesideBrief.parse(row),
    incident: incidents.find(({ status }) => status === 'escalated') ?? incidents[0] ?? null,
    pending: row.commands.map((command) => ({ ...command, order: order.parse(command.order) })),
    hindrance: statusOf(task) === 'queued' ? hindranceOn(row) : null,
  };
}

/** In board order. */
export async function loadCards(store: Store, where: Prisma.CardWhereInput): Promise<Card[]> {
  return (await store.card.findMany({ ...FACTS, where, orderBy: [{ position: 'asc' }, { id: 'asc' }] })).map(readCard);
}

export async function loadCard(store: Store, id: string): Promise<Card> {
  const [card] = await loadCards(store, { id });
  if (!card) throw noSuchCard(id);
  return card;
}

export async function briefOf(store: Store, id: string): Promise<string> {
  const row = await store.card.findUnique({ where: { id }, select: { brief: true } });
  if (!row) throw noSuchCard(id);
  return row.brief;
}

export async function positionAfterLast(tx: Store, projectId: string): Promise<number> {
  const { _max } = await tx.card.aggregate({ where: { projectId }, _max: { position: true } });
  return (_max.position ?? 0) + 1;
}

/** A number is never given twice, even after its draft is deleted. */
export async function takeNumber(tx: Store, projectId: string): Promise<number> {
  return (await tx.project.update({ where: { id: projectId }, data: { cardCount: { increment: 1 } } })).cardCount;
}
