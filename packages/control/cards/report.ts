import { describeChange, statusOf, type Task } from '@steward/core';
import { cardFields, taskRecord } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import type { RunnerRef } from '../link/runners.ts';
import { concernsOfTask } from '../notify/concerns.ts';
import { tell } from '../notify/tell.ts';
import { type Store, toJson } from '../store.ts';
import { positionAfterLast, takeNumber } from './card.ts';

/** A task keeps its number, unless a card that was written after its row was lost has taken it. */
async function claimNumber(tx: Store, { projectId, number }: Task): Promise<number> {
  if ((await tx.card.count({ where: { projectId, number } })) > 0) return takeNumber(tx, projectId);
  await tx.project.updateMany({ where: { id: projectId, cardCount: { lt: number } }, data: { cardCount: number } });
  return number;
}

/** The card's row is only a copy of the task: a newer revision replaces it, and a missing row is made again. */
export async function applyTask(tx: Store, runner: RunnerRef, task: Task): Promise<void> {
  const { id, projectId, change } = task;
  const row = await tx.card.findUnique({ where: { id }, select: { projectId: true, runnerId: true, task: true } });
  if (row && (row.projectId !== projectId || (row.runnerId ?? runner.id) !== runner.id)) return;
  if (row?.task && taskRecord.parse(row.task).revision >= task.revision) return;

  const copy = {
    ...cardFields.parse(task),
    runnerId: runner.id,
    slotId: task.rounds[0]?.slotId ?? null,
    task: toJson(taskRecord, { ...task, brief: '' }),
    status: statusOf(task),
    updatedAt: new Date(change.at),
  };
  if (row) {
    await tx.card.updateMany({ where: { id }, data: copy });
  } else {
    const place = { number: await claimNumber(tx, task), position: await positionAfterLast(tx, projectId) };
    await tx.card.createMany({ data: { ...copy, ...place, id, projectId, createdAt: new Date(task.admittedAt) } });
  }

  const text = describeChange(task);
  if (text) {
    await recordActivity(tx, {
      projectId,
      cardId: id,
      type: 'card',
      event: change.kind,
      text,
      by: change.by,
      at: change.at,
    });
  }
  await tell(tx, { projectId, cardId: id, subject: `card:${id}` }, concernsOfTask(task, runner.name));
}
