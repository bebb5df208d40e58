/** The Fleet page: every session in a person's projects, whoever started it. */
import { belongsToOrchestrator, hours, liveRound, type Slot, type Spend } from '@steward/core';
import type { Prisma } from '@steward/db';
import { runRecord, type SessionView, slotRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, type Membership, operatesIn, readableProjects } from '../access/roles.ts';
import { unlessUnwatched, unwatchedOn, viewUnwatched, WATCH_FACTS } from '../alarms/unwatched.ts';
import { type Card, holdsSlot, loadCards, UNFINISHED } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import type { Control } from '../control.ts';
import { type KnownIncident, loadIncidents, viewIncident } from '../incidents/views.ts';
import { viewRunner } from '../link/runners.ts';
import { settingsOf } from '../projects/settings.ts';
import { type Spent, spendOfSessions } from '../spend/totals.ts';
import { iso, isoOrNull, PROJECT_REF } from '../store.ts';
import { runChip, slotChip } from './chips.ts';
import { ANSWERED_TURNS } from './turns.ts';

const RECENT_MS = hours(24);
const LISTED_RUNS = 1000;

const SLOT_FACTS = { include: { project: true, runner: { select: WATCH_FACTS } } } satisfies Prisma.SlotDefaultArgs;
const RUN_FACTS = {
  include: { project: PROJECT_REF, runner: { select: WATCH_FACTS } },
} satisfies Prisma.RunDefaultArgs;

type Fleet = {
  control: Control;
  projects: Membership[];
  cards: Card[];
  slots: Map<string, Slot>;
  /** The live ones. */
  incidents: KnownIncident[];
  spent: Spent;
};

const PLAIN = { state: null, endedAt: null, task: null, pane: null, run: null, adoptable: false, orchestrated: false };

const paneOf = ({ paneId: id, target, socket, folder }: Slot): SessionView['pane'] => ({ id, target, socket, folder });

const viewSpend = (spend: Spend): Pick<SessionView, 'spend' | 'totalTokens'> => ({
  spend,
  totalTokens: spend.totalTokens,
});

function viewRound({ control, slots, incidents, spent }: Fleet, card: Card): SessionView[] {
  const { id, number, project, runner, task, fields } = card;
  const round = task && liveRound(task);
  const { chip } = standingOf(card);
  if (!round || !runner || !chip) return [];
  const slot = slots.get(round.slotId ?? '');
  const live = incidents.find(({ incident }) => incident.id === card.incident?.id);
  const view: SessionView = {
    ...{ ...PLAIN, id, type: 'round', project, runner: viewRunner(control, runner), agent: round.agent, chip },
    ...{ name: fields.title, startedAt: iso(round.startedAt), ...viewSpend(spent(id, round.number)) },
    task: { id, number, title: fields.title },
    pane: slot ? paneOf(slot) : null,
    unwatched: viewUnwatched(card.unwatched),
    incident: live ? viewIncident(live) : null,
  };
  return [view];
}

function viewSlot(fleet: Fleet, { project, runner, record }: Prisma.SlotGetPayload<typeof SLOT_FACTS>): SessionView[] {
  const slot = slotRecord.parse(record);
  const { id, agent, state, endedAt } = slot;
  const adopter = fleet.cards.find((card) => holdsSlot(card, id));
  if (slot.taskId || adopter?.task) return [];
  const live = fleet.incidents.find(({ sessionId }) => sessionId === id);
  const unwatched = endedAt === null ? unwatchedOn(runner) : null;
  const orchestrated = belongsToOrchestrator(slot, settingsOf(project));
  const view: SessionView = {
    ...{ ...PLAIN, id, type: 'slot', agent, state, orchestrated, name: slot.target, pane: paneOf(slot) },
    ...{ project: { id: project.id, name: project.name }, runner: viewRunner(fleet.control, runner) },
    ...{ startedAt: iso(slot.foundAt), endedAt: isoOrNull(endedAt), ...viewSpend(fleet.spent(id)) },
    chip: unlessUnwatched(slotChip(slot, live?.incident), unwatched),
    unwatched: viewUnwatched(unwatched),
    incident: live ? viewIncident(live) : null,
    adoptable: endedAt === null && !orchestrated && !adopter && operatesIn(fleet.projects, project.id),
  };
  return [view];
}

function viewRun(fleet: Fleet, { project, runner, record }: Prisma.RunGetPayload<typeof RUN_FACTS>): SessionView {
  const run = runRecord.parse(record);
  const { id, agent, program, exitCode, signal } = run;
  const unwatched = run.endedAt === null ? unwatchedOn(runner) : null;
  const live = fleet.incidents.find(({ sessionId }) => sessionId === id);
  return {
    ...{ ...PLAIN, id, type: 'run', project, runner: viewRunner(fleet.control, runner), agent, name: run.kind },
    ...{ startedAt: iso(run.startedAt), endedAt: isoOrNull(run.endedAt), ...viewSpend(fleet.spent(id)) },
    chip: unlessUnwatched(runChip(run, live?.incident), unwatched),
    unwatched: viewUnwatched(unwatched),
    run: { program, exitCode, signal },
    incident: live ? viewIncident(live) : null,
  };
}

function urgencyOf({ chip, incident, endedAt }: SessionView): number {
  if (chip.tone === 'needs_you') return 0;
  if (incident) return 1;
  return endedAt === null ? 2 : 3;
}

/** Those that need a person, then those that Steward is on, the live and the ended; the newest first in each. */
export async function viewSessions(control: Control, projects: Membership[]): Promise<SessionView[]> {
  const { prisma } = control;
  const mine = inProjects(projects);
  const cards = await loadCards(prisma, { ...mine, ...UNFINISHED });
  const incidents = await loadIncidents(prisma, { ...mine, live: true });
  const current = [{ endedAt: null }, { id: { in: incidents.flatMap(({ sessionId }) => sessionId ?? []) } }];
  const slotRows = await prisma.slot.findMany({ ...SLOT_FACTS, where: { ...mine, OR: current } });
  const liveRuns = await prisma.run.findMany({ ...RUN_FACTS, where: { ...mine, OR: current } });
  const endedRuns = await prisma.run.findMany({
    ...RUN_FACTS,
    where: {
      ...mine,
      id: { notIn: liveRuns.map(({ id }) => id) },
      endedAt: { gt: new Date(Date.now() - RECENT_MS) },
      NOT: ANSWERED_TURNS,
    },
    orderBy: { endedAt: 'desc' },
    take: LISTED_RUNS,
  });
  const runRows = [...liveRuns, ...endedRuns];

  const slots = new Map(slotRows.map(({ id, record }) => [id, slotRecord.parse(record)]));
  const spent = await spendOfSessions(prisma, projects, [...cards, ...slotRows, ...runRows]);
  const fleet = { control, projects, cards, slots, incidents, spent };
  return [
    ...cards.flatMap((card) => viewRound(fleet, card)),
    ...slotRows.flatMap((row) => viewSlot(fleet, row)),
    ...runRows.map((row) => viewRun(fleet, row)),
  ].sort((a, b) => urgencyOf(a) - urgencyOf(b) || b.startedAt.localeCompare(a.startedAt) || a.id.localeCompare(b.id));
}

export async function listSessions(
  control: Control,
  caller: Caller,
  { project }: { project?: string },
): Promise<SessionView[]> {
  return viewSessions(control, await readableProjects(control.prisma, caller, project));
}
