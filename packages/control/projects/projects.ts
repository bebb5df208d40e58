import { describeHindrance, type Settings } from '@steward/core';
import { type CheckoutView, checkoutRecord, type ProjectView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject, type Membership, membershipsOf } from '../access/roles.ts';
import { recordProjectActivity } from '../activity/record.ts';
import { loadCards, UNFINISHED } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import type { Control } from '../control.ts';
import { changeProject } from '../store.ts';
import { describeDifferences, settingsOf } from './settings.ts';

function viewCheckout(control: Control, runner: { id: string; name: string }, record: unknown): CheckoutView {
  const { projectId: _, hindrance, ...checkout } = checkoutRecord.parse(record);
  return {
    ...checkout,
    runner: { ...runner, connected: control.links.has(runner.id) },
    hindrance: hindrance && { kind: hindrance.kind, instruction: describeHindrance(hindrance.kind, checkout.path) },
  };
}

/** A hindrance is one instruction, so it counts once however many cards wait behind it. */
async function countNeeds({ prisma }: Control, projectId: string): Promise<number> {
  const cards = await loadCards(prisma, { projectId, ...UNFINISHED });
  const hindered = new Set(cards.filter(({ hindrance }) => hindrance).map(({ runnerId }) => runnerId));
  return hindered.size + cards.filter((card) => standingOf(card).column === 'needs_you').length;
}

async function viewProject(control: Control, membership: Membership): Promise<ProjectView> {
  const project = await control.prisma.project.findUniqueOrThrow({
    where: { id: membership.id },
    include: { checkouts: { include: { runner: { select: { id: true, name: true } } } } },
  });
  return {
    ...membership,
    settings: settingsOf(project),
    checkouts: project.checkouts.map(({ runner, record }) => viewCheckout(control, runner, record)),
    needsYou: await countNeeds(control, project.id),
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
  const membership = await enterProject(control.prisma, caller, project, 'administrator');
  const where = { id: membership.id };
  await changeProject(control.prisma, membership.id, async (tx) => {
    const before = settingsOf(await tx.project.findUniqueOrThrow({ where }));
    const settings = { ...before, ...changes };
    const differences = describeDifferences(before, settings).join(', ');
    if (!differences) return;
    await tx.project.update({ where, data: { settings } });
    await recordProjectActivity(tx, membership.id, 'settings', `Settings changed: ${differences}`, caller.name);
  });
  const view = await viewProject(control, membership);
  for (const { runner } of view.checkouts) control.queues.wake(runner.id);
  return view;
}
