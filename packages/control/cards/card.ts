/** A card with all the facts that its place on the board follows from. */
import {
  type AgentName,
  agentsForNext,
  type CardFields,
  type Halt,
  type Hold,
  holdOn,
  type Incident,
  type Issue,
  lastRound,
  liveRound,
  type Settings,
  type Slot,
  statusOf,
  type Task,
  type Unwatched,
} from '@steward/core';
import type { Prisma } from '@steward/db';
import {
  accountRecord,
  type CheckoutRecord,
  cardFields,
  type ForgeRecord,
  incidentRecord,
  issueRecord,
  type Order,
  slotRecord,
} from '@steward/protocol';
import { noSuchCard, type ProjectRef } from '../access/roles.ts';
import { unwatchedOn } from '../alarms/unwatched.ts';
import type { RunnerRef } from '../link/runners.ts';
import type { Store } from '../store.ts';
import { type Goings, loadGoings } from './goings.ts';
import { type Surroundings, withSurroundings } from './surroundings.ts';
import { loadTasks } from './tasks.ts';

export type PendingCommand = { id: string; runnerId: string; by: string; createdAt: Date; order: Order };

export type Card = {
  id: string;
  number: number;
  position: number;
  project: ProjectRef;
  /** Lists do not need the brief, which can be long: see `briefOf`. */
  fields: Omit<CardFields, 'brief'>;
  /** Its own choice, or else the project's. */
  agent: AgentName;
  runner: RunnerRef | null;
  /** Where a person wants it to run. */
  chosen: RunnerRef | null;
  /** Why its runner starts no round. */
  runnerIs: 'revoked' | 'drained' | null;
  /** Only while it has a session, or waits for one. */
  unwatched: Unwatched | null;
  /** As the runner last reported it, with an empty brief. */
  task: Task | null;
  /** A draft's own, or its task's. */
  issue: Issue | null;
  /** Where its repository is hosted, as its runner finds it, or for a draft the runner that it would go to. */
  forge: ForgeRecord | null;
  /** Its runner's. */
  taskRemote: CheckoutRecord['taskRemote'];
  /** The live one. */
  incident: Incident | null;
  /** The hand-started session that is its live round. */
  slot: Slot | null;
  /** Oldest first. */
  pending: PendingCommand[];
  /** What keeps it in the queue. `on` is its runner's name, where the project has several. */
  hindrance: (CheckoutRecord['hindrances'][number] & { path: string; on: string | null }) | null;
  /** Why it waits in the queue with all of its project's cards. */
  halt: Halt | null;
  /** Why it waits in the queue for its agent's account. */
  hold: Hold | null;
  refusal: string | null;
  createdAt: Date;
  updatedAt: Date;
};

export const UNFINISHED = { status: { notIn: ['done', 'cancelled'] } } satisfies Prisma.CardWhereInput;
/** Only these can need a person, and a long backlog is none of them. */
export const UNDER_WAY = { status: { notIn: ['draft', 'done', 'cancelled'] } } satisfies Prisma.CardWhereInput;

const FACTS = { omit: { brief: true, task: true } } satisfies Prisma.CardDefaultArgs;
type Row = Prisma.CardGetPayload<typeof FACTS> & Surroundings;

const fieldsBesideBrief = cardFields.omit({ brief: true });
const issueOrNone = issueRecord.nullable();

function hindranceOn({ project, runnerId, runner }: Row, agent: AgentName): Card['hindrance'] {
  const checkout = project.checkouts.find((each) => each.runnerId === runnerId);
  if (!checkout) return null;
  const { hindrances, path } = checkout.record;
  const hindrance = hindrances.find((each) => each.agent === agent);
  return hindrance ? { ...hindrance, path, on: (project.checkouts.length > 1 && runner?.name) || null } : null;
}

const checkoutOf = ({ project, runnerId, chosenRunnerId }: Row): CheckoutRecord | undefined =>
  project.checkouts.find((each) => each.runnerId === (runnerId ?? chosenRunnerId ?? each.runnerId))?.record;

/** For a card that names none. Where its host has providers, they go before the project's setting. */
function usualAgentOf(row: Row, task: Task | null): AgentName {
  const [order, { agent }] = [checkoutOf(row)?.providers, row.project.settings];
  if (!task) return order?.agents[0] ?? agent;
  const round = task.next ? undefined : lastRound(task);
  return order && round ? round.agent : agentsForNext(task, order, agent)[0];
}

function hostingOf(row: Row): Pick<Card, 'forge' | 'taskRemote'> {
  const record = checkoutOf(row);
  return { forge: record?.forge ?? null, taskRemote: record?.taskRemote };
}

function holdFor({ runner }: Row, task: Task, agent: AgentName, settings: Settings): Hold | null {
  const account = runner?.accounts.find((each) => each.agent === agent);
  return holdOn(task, account && accountRecord.parse(account.record), settings, Date.now());
}

function haltOf({ project }: Row, { paused }: Settings): Halt | null {
  if (paused) return 'paused';
  const reasons = project.incidents.map(({ record }) => incidentRecord.parse(record).reason);
  return reasons.find((reason) => reason === 'budget_spent' || reason === 'ceiling_spent') ?? null;
}

function readCard(row: Row, task: Task | null, slots: Slot[], goings: Goings): Card {
  const { id, number, position, runner, refusal, createdAt, updatedAt } = row;
  const fields = fieldsBesideBrief.parse(row);
  const { settings } = row.project;
  const agent = fields.agent ?? usualAgentOf(row, task);
  const incidents = goings.incidents.get(id) ?? [];
  const isQueued = task !== null && statusOf(task) === 'queued';
  const { forge, taskRemote } = hostingOf(row);
  // No spread: an object that begins with one is several times slower to make and to read, and a board has a thousand.
  return {
    id,
    number,
    position,
    fields,
    agent,
    refusal,
    createdAt,
    updatedAt,
    task,
    project: { id: row.project.id, name: row.project.name },
    runner: runner && { id: runner.id, name: runner.name },
    chosen: row.chosen && { id: row.chosen.id, name: row.chosen.name },
    unwatched: runner && task && (isQueued || liveRound(task)) ? unwatchedOn(runner) : null,
    runnerIs: runner?.revokedAt ? 'revoked' : runner?.draining ? 'drained' : null,
    issue: task ? task.forge.issue : issueOrNone.parse(row.issue),
    forge,
    taskRemote,
    incident: incidents.find(({ status }) => status === 'escalated') ?? incidents[0] ?? null,
    slot: slots.find((slot) => task && slot.id === liveRound(task)?.slotId) ?? null,
    pending: goings.pending.get(id) ?? [],
    hindrance: isQueued ? hindranceOn(row, agent) : null,
    halt: isQueued ? haltOf(row, settings) : null,
    hold: isQueued ? holdFor(row, task, agent, settings) : null,
  };
}

/** Whether that slot is its live round, or is about to be. */
export function holdsSlot({ task, pending }: Card, slotId: string): boolean {
  if (task) return liveRound(task)?.slotId === slotId;
  return pending.some(({ order }) => order.verb === 'adopt' && order.slotId === slotId);
}

/** In board order. */
export async function loadCards(store: Store, where: Prisma.CardWhereInput): Promise<Card[]> {
  const rows = await store.card.findMany({ ...FACTS, where, orderBy: [{ position: 'asc' }, { id: 'asc' }] });
  if (rows.length === 0) return [];
  const goings = await loadGoings(store, where);
  // After the commands, so that none is seen as answered before its task is there.
  const tasks = await loadTasks(
    store,
    rows.map(({ id }) => id),
  );
  const slotIds = rows.flatMap(({ slotId, status }) => (status === 'running' && slotId) || []);
  const adopted = slotIds.length > 0 ? await store.slot.findMany({ where: { id: { in: slotIds } } }) : [];
  const slots = adopted.map(({ record }) => slotRecord.parse(record));
  return (await withSurroundings(store, rows)).map((row) => readCard(row, tasks.get(row.id) ?? null, slots, goings));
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

/** The first of `count` in a row. A number is never given twice, even after its draft is deleted. */
export async function takeNumber(tx: Store, projectId: string, count = 1): Promise<number> {
  const { cardCount } = await tx.project.update({
    where: { id: projectId },
    data: { cardCount: { increment: count } },
  });
  return cardCount - count + 1;
}
