import { close, describeChange, statusOf, supersedes, type Task } from '@steward/core';
import { cardFields, taskRecord } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import type { RunnerRef } from '../link/runners.ts';
import { settleArrival } from '../moving/arrival.ts';
import { concernsOfTask } from '../notify/concerns.ts';
import { tell } from '../notify/tell.ts';
import { mayTake, namesAnothers } from '../runners/claims.ts';
import { RUNNER_REF, type Store, toJson } from '../store.ts';
import { positionAfterLast, takeNumber } from './card.ts';

/** A task keeps its number, unless a card that was written after its row was lost has taken it. */
async function claimNumber(tx: Store, { projectId, number }: Task): Promise<number> {
  if ((await tx.card.count({ where: { projectId, number } })) > 0) return takeNumber(tx, projectId);
  await tx.project.updateMany({ where: { id: projectId, cardCount: { lt: number } }, data: { cardCount: number } });
  return number;
}

/**
 * The card's row is only a copy of the task: a newer revision replaces it, and a missing row is made again. Another runner's
 * card is taken only by a task that a person has moved since. Returns whether the row changed.
 */
export async function copyTask(tx: Store, runner: RunnerRef, task: Task): Promise<boolean> {
  const { id, projectId, change } = task;
  const row = await tx.card.findUnique({ where: { id }, select: { projectId: true, runner: RUNNER_REF, task: true } });
  const known = row?.task ? taskRecord.parse(row.task) : null;
  const old = row?.runner?.id === runner.id ? null : row?.runner;
  if (row && row.projectId !== projectId) return false;
  if (known && !supersedes(task, known)) return false;
  const holder = row?.runner?.id;
  if (row && holder !== runner.id && !(await mayTake(tx, runner.id, task, { holder, known }))) return false;
  if (!row && (await namesAnothers(tx, runner.id, [id]))) return false;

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
  if (old) await settleArrival(tx, task, old, runner);
  return true;
}

/** With `quiet`, what was told before still settles, and nothing new is told. */
export async function applyTask(tx: Store, runner: RunnerRef, task: Task, quiet = false): Promise<void> {
  if (!(await copyTask(tx, runner, task))) return;
  const { id, projectId, change } = task;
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
  const concerns = concernsOfTask(task, runner.name).map((concern) => ({ ...concern, quiet }));
  await tell(tx, { projectId, cardId: id, subject: `card:${id}` }, concerns);
}

/** For a task that its runner cannot cancel. The copy keeps its revision, so that the task's own word still counts. */
export async function cancelCopy(
  tx: Store,
  runner: RunnerRef,
  task: Task,
  { by, note }: { by: string; note?: string },
): Promise<void> {
  const cancelled = close(task, 'cancelled', { by, at: Date.now() }, note);
  await applyTask(tx, runner, cancelled);
  const copy = toJson(taskRecord, { ...cancelled, revision: task.revision });
  await tx.card.updateMany({ where: { id: task.id }, data: { task: copy } });
}
