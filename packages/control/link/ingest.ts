/**
 * Applies a runner's reports. A batch, with its activity, notifications and the count of what is applied, is one
 * transaction, so each entry takes effect once. A report about a project that is not this runner's is skipped.
 */

import type { PrismaClient } from '@steward/db';
import { type CheckoutRecord, checkoutRecord, type JournalEntry, type Snapshot } from '@steward/protocol';
import { applyTask, copyTask } from '../cards/report.ts';
import { applyAnswer, inferAnswers } from '../commands/answers.ts';
import { applyLapses } from '../digest/watch.ts';
import { applyIncident, replaceIncidents } from '../incidents/report.ts';
import { announce } from '../live/changes.ts';
import { tellOfHindrances } from '../notify/tell.ts';
import { rebuildProjects } from '../projects/rebuild.ts';
import { applyAccount, applyRun, applySlot, replaceSessions } from '../sessions/report.ts';
import { applyUsage } from '../spend/usage.ts';
import { lockProjects, type Store, toJson, transact } from '../store.ts';
import type { RunnerRef } from './runners.ts';

/** With `connection`, a batch fails whole if the runner has said hello again since. */
export type Journal = { runnerId: string; journalId: string; connection?: number };

type Batch = {
  tx: Store;
  runner: RunnerRef;
  journalId: string;
  /** Null for a journal that is new to us. */
  applied: number | null;
  /** The runner's projects. */
  own: string[];
  owns(report: { projectId: string }): boolean;
  /** The projects whose cards or sessions have changed. */
  touched: Set<string>;
};

export async function appliedFrom(store: Store, { runnerId, journalId }: Journal): Promise<number | null> {
  return (await store.runner.findFirst({ where: { id: runnerId, journalId } }))?.appliedSeq ?? null;
}

/** `apply` returns the sequence number that it reached, or null if it applied nothing. */
async function inBatch(tx: Store, journal: Journal, apply: (batch: Batch) => Promise<number | null>): Promise<number> {
  const { runnerId: id, journalId } = journal;
  const checkouts = await tx.checkout.findMany({ where: { runnerId: id }, select: { projectId: true } });
  const own = checkouts.map(({ projectId }) => projectId);
  await lockProjects(tx, own);
  const runner = await tx.runner.findUniqueOrThrow({ where: { id } });
  const applied = runner.journalId === journalId ? runner.appliedSeq : null;
  const touched = new Set<string>();

  const appliedSeq = await apply({
    tx,
    runner,
    journalId,
    applied,
    own,
    touched,
    owns: ({ projectId }) => own.includes(projectId),
  });
  if (appliedSeq === null) return applied ?? 0;
  for (const projectId of touched) {
    await tellOfHindrances(tx, runner, projectId);
    await announce(tx, { topic: 'tasks', projectId });
  }
  await tx.runner.update({ where: { id, connections: journal.connection }, data: { journalId, appliedSeq } });
  return appliedSeq;
}

async function applyCheckout({ tx, runner, touched }: Batch, checkout: CheckoutRecord): Promise<void> {
  const { projectId } = checkout;
  const record = toJson(checkoutRecord, checkout);
  await tx.checkout.updateMany({ where: { projectId, runnerId: runner.id }, data: { record } });
  await announce(tx, { topic: 'project', projectId });
  touched.add(projectId);
}

async function applyEntry(batch: Batch, { event, at }: JournalEntry): Promise<void> {
  const { tx, runner, owns, touched } = batch;
  switch (event.type) {
    case 'task':
      if (!owns(event.task)) return;
      touched.add(event.task.projectId);
      return applyTask(tx, runner, event.task);
    case 'incident':
      if (!owns(event.incident)) return;
      touched.add(event.incident.projectId);
      return applyIncident(tx, runner, event.incident, { change: event.change, at });
    case 'slot':
      if (!owns(event.slot)) return;
      touched.add(event.slot.projectId);
      return applySlot(tx, runner.id, event.slot);
    case 'run':
      if (!owns(event.run)) return;
      touched.add(event.run.projectId);
      return applyRun(tx, runner.id, event.run);
    case 'account':
      for (const projectId of batch.own) touched.add(projectId);
      return applyAccount(tx, runner.id, event.account);
    case 'usage':
      return applyUsage(tx, event.usage.filter(owns), batch.journalId, runner.id);
    case 'checkout':
      return owns(event.checkout) ? applyCheckout(batch, event.checkout) : undefined;
    case 'lapse':
      return applyLapses(tx, runner.id, [event.lapse]);
    case 'command_handled': {
      const projectId = await applyAnswer(tx, runner.id, event);
      if (projectId && owns({ projectId })) touched.add(projectId);
    }
  }
}

/** Returns the last sequence number that is applied. Entries up to it are repeats, and entries after a gap must wait. */
export function ingestEntries(prisma: PrismaClient, journal: Journal, entries: JournalEntry[]): Promise<number> {
  return transact(prisma, (tx) => inBatch(tx, journal, (batch) => applyEntries(batch, entries)));
}

async function applyEntries(batch: Batch, entries: JournalEntry[]): Promise<number | null> {
  let reached: number | null = null;
  for (const entry of entries) {
    if (entry.seq !== (reached ?? batch.applied ?? 0) + 1) continue;
    await applyEntry(batch, entry);
    reached = entry.seq;
  }
  return reached;
}

export function ingestSnapshot(prisma: PrismaClient, journal: Journal, snapshot: Snapshot): Promise<number> {
  return transact(prisma, async (tx) => {
    const rebuilt = await rebuildProjects(tx, journal.runnerId, snapshot);
    return inBatch(tx, journal, (batch) => applySnapshot(batch, snapshot, rebuilt));
  });
}

/** What a rebuilt project's runner holds was told when it happened, and is no news now. */
async function applySnapshot(batch: Batch, snapshot: Snapshot, rebuilt: Set<string>): Promise<number> {
  const { tx, runner, owns, touched } = batch;
  const tasks = snapshot.tasks.filter(owns).sort((a, b) => a.number - b.number);
  for (const checkout of snapshot.checkouts.filter(owns)) await applyCheckout(batch, checkout);
  for (const task of tasks) await (rebuilt.has(task.projectId) ? copyTask : applyTask)(tx, runner, task);
  await inferAnswers(tx, runner.id, tasks);
  const { slots, runs, accounts } = snapshot;
  await replaceSessions(tx, runner.id, { slots: slots.filter(owns), runs: runs.filter(owns), accounts });
  await applyLapses(tx, runner.id, snapshot.lapses ?? []);
  await replaceIncidents(tx, runner, snapshot.incidents.filter(owns), rebuilt);
  await applyUsage(tx, snapshot.usage.filter(owns), batch.journalId, runner.id);
  for (const projectId of batch.own) touched.add(projectId);
  return snapshot.seq;
}
