/** Writing and ordering cards. A draft is ours to change; an admitted card is its runner's, and changes by command. */
import type { CardFields, Issue } from '@steward/core';
import type { CardDetail, CardView, SeveralCards } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterCard, enterProject, type ProjectRef } from '../access/roles.ts';
import { recordActivity } from '../activity/record.ts';
import { awaitAnswers, type Issued, issue, requireAcceptance, requireVerb } from '../commands/issue.ts';
import { runOrder } from '../commands/orders.ts';
import type { Control } from '../control.ts';
import { chooseOwner } from '../conversations/owner.ts';
import { askForIssue } from '../github/ask.ts';
import { newCardId } from '../ids.ts';
import { announce } from '../live/changes.ts';
import { Refusal } from '../refusal.ts';
import { chooseRunner, openPlacement } from '../runners/placement.ts';
import { changeProject, type Store } from '../store.ts';
import { briefOf, type Card, loadCard, positionAfterLast, takeNumber } from './card.ts';
import { standingOf } from './standing.ts';
import { getCard, viewCard, viewCards } from './views.ts';

type Choice = { runner?: string | null };
type NewCard = Partial<CardFields> &
  Choice & { project: string; issue?: string | number; draft: boolean; propose: boolean; owner?: string };

/** An issue gives the title and the brief that were left out. */
async function contentOf(
  control: Control,
  projectId: string,
  reference: NewCard['issue'],
  { title, brief }: Partial<CardFields>,
): Promise<{ title: string; brief: string; issue?: Issue }> {
  if (reference === undefined) {
    if (title === undefined) throw new Refusal('BAD_REQUEST', 'title is missing. Correct it and try again.');
    return { title, brief: brief ?? '' };
  }
  const { body, ...issue } = await askForIssue(control, projectId, reference);
  return { title: title ?? issue.title, brief: brief ?? body, issue };
}

type NewRow = Partial<CardFields> & { id: string; title: string; brief: string; issue?: Issue; ownerId?: string };

/** All of them, in the order given, or none. Without a verb, or a runner that takes cards, they stay drafts. */
async function writeCards(
  control: Control,
  caller: Caller,
  project: ProjectRef,
  rows: NewRow[],
  { verb, runner }: Choice & { verb: 'run' | 'propose' | null },
): Promise<void> {
  const projectId = project.id;
  const commands = await changeProject(control.prisma, projectId, async (tx) => {
    const shared = { priority: 0, projectId, chosenRunnerId: await chooseRunner(tx, project, runner) };
    const [number, position] = [await takeNumber(tx, projectId, rows.length), await positionAfterLast(tx, projectId)];
    await tx.card.createMany({
      data: rows.map((row, at) => ({ ...shared, ...row, number: number + at, position: position + at })),
    });
    await announce(tx, { topic: 'tasks', projectId });
    const issued: Issued[] = [];
    const place = verb && (await openPlacement(control, tx, projectId));
    for (const { id: cardId } of rows) {
      await recordActivity(tx, { projectId, cardId, type: 'card', event: 'created', text: 'Created', by: caller.name });
      if (!place) continue;
      const card = place(await loadCard(tx, cardId));
      if (card instanceof Refusal) await tx.card.updateMany({ where: { id: cardId }, data: { refusal: card.message } });
      else issued.push(await issue(tx, caller, card, await runOrder(tx, card, verb)));
    }
    return issued;
  });
  if (commands.length > 0) await awaitAnswers(control, commands);
}

/** A refused Run is no error here: the card exists, as a draft with the refusal, and trying again would make a second. */
export async function createCard(
  control: Control,
  caller: Caller,
  { project, issue: reference, draft, propose, runner, owner, ...fields }: NewCard,
): Promise<CardDetail> {
  if (draft && propose) throw new Refusal('BAD_REQUEST', 'A card cannot be both a draft and proposed. Choose one.');
  const membership = await enterProject(control.prisma, caller, project, 'operator');
  const content = await contentOf(control, membership.id, reference, fields);
  const id = newCardId();
  const verb = propose ? 'propose' : 'run';
  const owned = owner === undefined ? null : await chooseOwner(control.prisma, caller, membership, { owner, runner });
  const row = { ...fields, ...content, id, ownerId: owned?.ownerId };
  await writeCards(control, caller, membership, [row], { verb: draft ? null : verb, runner: owned?.runner ?? runner });
  return getCard(control, caller, { id });
}

export async function createCards(
  control: Control,
  caller: Caller,
  { project, cards, draft, runner, ...shared }: SeveralCards,
): Promise<CardView[]> {
  const membership = await enterProject(control.prisma, caller, project, 'operator');
  const rows = cards.map((card) => ({ ...shared, ...card, id: newCardId() }));
  await writeCards(control, caller, membership, rows, { verb: draft ? null : 'run', runner });
  return viewCards(control.prisma, [membership], { id: { in: rows.map(({ id }) => id) } });
}

async function changesNothing(tx: Store, card: Card, fields: Partial<CardFields>): Promise<boolean> {
  const present: Record<string, unknown> = { ...card.fields, brief: await briefOf(tx, card.id) };
  return card.pending.length === 0 && Object.entries(fields).every(([key, value]) => present[key] === value);
}

async function changeChoice(tx: Store, card: Card, runner: string | null): Promise<void> {
  const chosenRunnerId = await chooseRunner(tx, card.project, runner);
  if (chosenRunnerId === (card.chosen?.id ?? null)) return;
  if (standingOf(card).status !== 'draft') {
    throw new Refusal('CONFLICT', `This card is on ${card.runner?.name} already. Move it instead.`);
  }
  await tx.card.update({ where: { id: card.id }, data: { chosenRunnerId, refusal: null, updatedAt: new Date() } });
  await announce(tx, { topic: 'tasks', projectId: card.project.id });
}

export async function editCard(
  control: Control,
  caller: Caller,
  { id, runner, ...fields }: Partial<CardFields> & Choice & { id: string },
): Promise<CardDetail> {
  const { id: projectId } = await enterCard(control.prisma, caller, id, 'operator');
  const command = await changeProject(control.prisma, projectId, async (tx) => {
    const card = await loadCard(tx, id);
    requireVerb(card, 'edit');
    if (runner !== undefined) await changeChoice(tx, card, runner);
    if (await changesNothing(tx, card, fields)) return null;
    // Also while its Run is on the way, so that a refusal does not take the edit with it.
    if (!card.task) await tx.card.update({ where: { id }, data: { ...fields, refusal: null, updatedAt: new Date() } });
    if (standingOf(card).status !== 'draft') return issue(tx, caller, card, { verb: 'edit', fields });
    await announce(tx, { topic: 'tasks', projectId });
    return null;
  });
  if (command) await requireAcceptance(control, command);
  return getCard(control, caller, { id });
}

async function makeRoomBefore(tx: Store, projectId: string, id: string): Promise<number> {
  const next = await tx.card.findFirst({ where: { id, projectId }, select: { position: true } });
  if (!next) throw new Refusal('NOT_FOUND', 'beforeId is not a card of this project. Reload the board and try again.');
  await tx.card.updateMany({
    where: { projectId, position: { gte: next.position } },
    data: { position: { increment: 1 } },
  });
  return next.position;
}

export async function moveCard(
  { prisma }: Control,
  caller: Caller,
  { id, beforeId }: { id: string; beforeId: string | null },
): Promise<CardView> {
  const { id: projectId } = await enterCard(prisma, caller, id, 'operator');
  return changeProject(prisma, projectId, async (tx) => {
    const position = await (beforeId ? makeRoomBefore(tx, projectId, beforeId) : positionAfterLast(tx, projectId));
    await tx.card.updateMany({ where: { id }, data: { position } });
    await announce(tx, { topic: 'tasks', projectId });
    return viewCard(await loadCard(tx, id), true);
  });
}

export async function deleteCard({ prisma }: Control, caller: Caller, { id }: { id: string }): Promise<void> {
  const { id: projectId } = await enterCard(prisma, caller, id, 'operator');
  await changeProject(prisma, projectId, async (tx) => {
    requireVerb(await loadCard(tx, id), 'delete');
    await tx.card.delete({ where: { id } });
    await announce(tx, { topic: 'tasks', projectId });
  });
}
