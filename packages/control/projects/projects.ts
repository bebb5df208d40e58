import { type AgentName, hasRole, type Settings } from '@steward/core';
import { type CheckoutView, checkoutRecord, type ProjectView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject, type Membership, membershipsOf, readableProjects, requireRole } from '../access/roles.ts';
import { recordProjectActivity } from '../activity/record.ts';
import { type Card, loadCards, UNDER_WAY } from '../cards/card.ts';
import { instructionFor, standingOf } from '../cards/standing.ts';
import type { Control } from '../control.ts';
import { sessionsInNeed } from '../incidents/views.ts';
import { type RunnerRef, viewRunner } from '../link/runners.ts';
import { announce } from '../live/changes.ts';
import { viewTaskRemote } from '../moving/places.ts';
import { tellOfHindrances } from '../notify/tell.ts';
import { reviewBudgets } from '../spend/review.ts';
import { changeProject, RUNNER_REF } from '../store.ts';
import { describeDifferences, settingsOf } from './settings.ts';

/** A hindrance that holds a card up comes before one that only would. */
function viewCheckout(
  control: Control,
  { runner, record }: { runner: RunnerRef; record: unknown },
  agent: AgentName,
  cards: Card[],
  isOneOfSeveral: boolean,
): CheckoutView {
  const { projectId: _, hindrances, ...checkout } = checkoutRecord.parse(record);
  const hindered = cards.find((card) => card.hindrance && card.runner?.id === runner.id);
  const shown =
    hindered?.hindrance ?? hindrances.find((hindrance) => hindrance.agent === (checkout.providers?.agents[0] ?? agent));
  return {
    ...checkout,
    runner: viewRunner(control, runner),
    taskRemote: viewTaskRemote(checkout.taskRemote),
    hindrance: shown
      ? {
          kind: shown.kind,
          instruction: instructionFor({ ...shown, path: checkout.path, on: isOneOfSeveral ? runner.name : null }),
        }
      : null,
  };
}

/** A hindrance is one instruction, so it counts once however many cards wait behind it. */
function countNeeds(cards: Card[]): number {
  const hindered = cards.filter(({ hindrance }) => hindrance);
  const instructions = new Set(hindered.map((card) => `${card.runner?.id} ${standingOf(card).need?.text}`));
  return instructions.size + cards.filter((card) => standingOf(card).column === 'needs_you').length;
}

async function viewProject(control: Control, membership: Membership): Promise<ProjectView> {
  const { prisma } = control;
  const project = await prisma.project.findUniqueOrThrow({
    where: { id: membership.id },
    include: { checkouts: { include: { runner: RUNNER_REF }, orderBy: { runner: { createdAt: 'asc' } } } },
  });
  const settings = settingsOf(project);
  const cards = await loadCards(prisma, { projectId: project.id, ...UNDER_WAY });
  return {
    ...membership,
    settings,
    checkouts: project.checkouts.map((checkout) =>
      viewCheckout(control, checkout, settings.agent, cards, project.checkouts.length > 1),
    ),
    needsYou: countNeeds(cards) + (await sessionsInNeed(prisma, project.id)).length,
  };
}

export async function listProjects(control: Control, caller: Caller): Promise<ProjectView[]> {
  return Promise.all((await membershipsOf(control.prisma, caller)).map((each) => viewProject(control, each)));
}

export async function getProject(control: Control, caller: Caller, input: { project: string }): Promise<ProjectView> {
  return viewProject(control, await enterProject(control.prisma, caller, input.project, 'viewer'));
}

export async function changeSettings(
  control: Control,
  caller: Caller,
  { project, ...changes }: Partial<Settings> & { project: string },
): Promise<ProjectView> {
  return applySettings(control, caller, await enterProject(control.prisma, caller, project, 'administrator'), changes);
}

/** Operators may, since it only holds back work that they could have left unstarted. */
async function setPaused(
  control: Control,
  caller: Caller,
  name: string | undefined,
  paused: boolean,
): Promise<ProjectView[]> {
  const readable = await readableProjects(control.prisma, caller, name);
  const operated = readable.filter(({ role }) => hasRole(role, 'operator'));
  if (operated.length === 0 && readable[0]) requireRole(readable[0], 'operator');
  const views: ProjectView[] = [];
  for (const project of operated) views.push(await applySettings(control, caller, project, { paused }));
  return views;
}

export const pause = (control: Control, caller: Caller, { project }: { project?: string }): Promise<ProjectView[]> =>
  setPaused(control, caller, project, true);

export const resume = (control: Control, caller: Caller, { project }: { project?: string }): Promise<ProjectView[]> =>
  setPaused(control, caller, project, false);

async function applySettings(
  control: Control,
  caller: Caller,
  membership: Membership,
  changes: Partial<Settings>,
): Promise<ProjectView> {
  const where = { id: membership.id };
  await changeProject(control.prisma, membership.id, async (tx) => {
    const before = settingsOf(await tx.project.findUniqueOrThrow({ where }));
    const settings = { ...before, ...changes };
    const differences = describeDifferences(before, settings).join(', ');
    if (!differences) return;
    await tx.project.update({ where, data: { settings } });
    await recordProjectActivity(tx, membership.id, 'settings', `Settings changed: ${differences}`, caller.name);
    // Cards and sessions follow the settings too: their agent, the reserve, the offers and the slot pattern.
    const checkouts = await tx.checkout.findMany({
      where: { projectId: membership.id },
      select: { runner: RUNNER_REF },
    });
    for (const { runner } of checkouts) await tellOfHindrances(tx, runner, membership.id);
    await announce(tx, { topic: 'tasks', projectId: membership.id });
  });
  await reviewBudgets(control);
  const view = await viewProject(control, membership);
  for (const { runner } of view.checkouts) control.queues.wake(runner.id);
  return view;
}
