/** Adopting makes a card and asks the slot's runner to take the slot as its first round. It is the only command about a slot. */
import { belongsToOrchestrator, LIMITS, type Slot } from '@steward/core';
import { type OutcomesView, slotRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, membershipsOf } from '../access/roles.ts';
import { type Card, holdsSlot, loadCard, loadCards, positionAfterLast, takeNumber, UNFINISHED } from '../cards/card.ts';
import { issue } from '../commands/issue.ts';
import { commandSeveral, type Target } from '../commands/several.ts';
import type { Control } from '../control.ts';
import { newCardId } from '../ids.ts';
import { settingsOf } from '../projects/settings.ts';
import { Refusal } from '../refusal.ts';
import type { Store } from '../store.ts';

const ENDED = 'That session has ended.';
const UNKNOWN = 'There is no such hand-started session in your projects. Check the list of sessions.';

const refOf = ({ id, number, fields }: Card): Target['task'] => ({ id, number, title: fields.title });

function titleOf({ session, paneId }: Slot): string {
  return (
    session
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, LIMITS.titleChars) || `Pane ${paneId}`
  );
}

async function adopt(tx: Store, caller: Caller, slotId: string, projectId: string): ReturnType<Target['command']> {
  const row = await tx.slot.findFirst({ where: { id: slotId, projectId, endedAt: null }, include: { project: true } });
  if (!row) throw new Refusal('CONFLICT', ENDED);
  const { runnerId } = row;
  const slot = slotRecord.parse(row.record);
  if (belongsToOrchestrator(slot, settingsOf(row.project))) {
    throw new Refusal(
      'CONFLICT',
      `${slot.session} matches the project’s slot pattern, so it belongs to an orchestrator.`,
    );
  }

  const adopter = (await loadCards(tx, { projectId, slotId, ...UNFINISHED })).find((card) => holdsSlot(card, slotId));
  const underWay = adopter?.pending.find(({ order }) => order.verb === 'adopt');
  if (adopter && underWay) return { id: underWay.id, runnerId, projectId, task: refOf(adopter) };
  if (adopter) throw new Refusal('CONFLICT', `That session is card #${adopter.number} already.`);

  const id = newCardId();
  const fields = { title: titleOf(slot), brief: '', priority: 0, agent: slot.agent, model: null, permissionMode: null };
  const number = await takeNumber(tx, projectId);
  const position = await positionAfterLast(tx, projectId);
  await tx.card.createMany({ data: { ...fields, id, projectId, runnerId, slotId, number, position } });
  const card = await loadCard(tx, id);
  return { ...(await issue(tx, caller, card, { verb: 'adopt', number, fields, slotId })), task: refOf(card) };
}

export async function adoptSlots(control: Control, caller: Caller, { ids }: { ids: string[] }): Promise<OutcomesView> {
  const projects = await membershipsOf(control.prisma, caller);
  const rows = await control.prisma.slot.findMany({ where: { id: { in: ids }, ...inProjects(projects) } });
  const targets = rows.map(
    ({ id, projectId, record }): Target => ({
      ...{ id, projectId, name: slotRecord.parse(record).target, task: null },
      command: (tx) => adopt(tx, caller, id, projectId),
    }),
  );
  return commandSeveral(control, { ids, projects, targets, unknown: UNKNOWN });
}
