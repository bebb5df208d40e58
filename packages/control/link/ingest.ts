/**
 * Applies a runner's reports. A batch, with its activity, notifications and the count of what is applied, is in one
 * transaction, so each entry takes effect once. A report about a project that is not this runner's is skipped.
 */

import type { PrismaClient } from '@steward/db';
import { type CheckoutRecord, checkoutRecord, type JournalEntry, type Snapshot } from '@steward/protocol';
import { applyTask, copyTask } from '../cards/report.ts';
import { applyAnswer, inferAnswers } from '../commands/answers.ts';
import { applyHeard, applyReply, applyTurn, forgetTurns } from '../conversations/report.ts';
import { applyLapses } from '../digest/watch.ts';
import { applyDuty, removeDuty, replaceDuties } from '../duties/report.ts';
import { applyIncident, replaceIncidents } from '../incidents/report.ts';
import { announce } from '../live/changes.ts';
import { rebuildProjects } from '../projects/rebuild.ts';
import { applyAccount, applyRun, replaceSessions } from '../sessions/report.ts';
import { applySlots } from '../sessions/slots.ts';
import { type Store, toJson, transact } from '../store.ts';
import { applyReports, type Batch, type Journal, type Report } from './batches.ts';

export async function appliedFrom(store: Store, { runnerId, journalId }: Journal): Promise<number | null> {
  return (
    (await store.runner.findFirst({ where: { id: runnerId, journalId, appliedSeq: { gte: 0 } } }))?.appliedSeq ?? null
  );
}

async function applyCheckout({ tx, runner, touched, hindered }: Batch, checkout: CheckoutRecord): Promise<void> {
  const { projectId } = checkout;
  const record = toJson(checkoutRecord, checkout);
  await tx.checkout.updateMany({ where: { projectId, runnerId: runner.id }, data: { record } });
  await announce(tx, { topic: 'project', projectId });
  touched.add(projectId);
  hindered.add(projectId);
}

async function applyEntry(batch: Batch, { event, at, outdated }: JournalEntry): Promise<void> {
  const { tx, runner, owns, touched } = batch;
  // Any other entry may look up a slot that came before it.
  if (event.type !== 'slot' && event.type !== 'usage') await applySlots(tx, batch.slots.splice(0));
  switch (event.type) {
    case 'task':
      if (!owns(event.task)) return;
      touched.add(event.task.projectId);
      return applyTask(tx, runner, event.task, outdated);
    case 'incident':
      if (!owns(event.incident)) return;
      touched.add(event.incident.projectId);
      return applyIncident(tx, runner, event.incident, { change: event.change, at, outdated });
    case 'slot':
      if (!owns(event.slot)) return;
      touched.add(event.slot.projectId);
      batch.slots.push({ runnerId: runner.id, slot: event.slot });
      return;
    case 'run':
      if (!owns(event.run)) return;
      touched.add(event.run.projectId);
      return applyRun(tx, runner.id, event.run);
    case 'duty':
      if (!owns(event.duty)) return;
      touched.add(event.duty.projectId);
      return applyDuty(tx, runner.id, event.duty, at);
    case 'duty_removed': {
      const projectId = await removeDuty(tx, runner.id, event.dutyId);
      if (projectId && owns({ projectId })) touched.add(projectId);
      return;
    }
    case 'conversation':
      return owns(event.conversation) ? applyTurn(tx, runner.id, event.conversation) : undefined;
    case 'heard':
      return applyHeard(tx, runner.id, event.utteranceId);
    case 'reply':
      return owns(event.reply) ? applyReply(tx, runner.id, event.reply) : undefined;
    case 'account':
      for (const projectId of batch.own) touched.add(projectId);
      return applyAccount(tx, runner.id, event.account);
    case 'usage':
      batch.usage = batch.usage.concat(event.usage.filter(owns));
      return;
    case 'checkout':
      return owns(event.checkout) && !outdated ? applyCheckout(batch, event.checkout) : undefined;
    case 'lapse':
      return applyLapses(tx, runner.id, [event.lapse]);
    case 'command_handled': {
      const projectId = await applyAnswer(tx, runner.id, event);
      if (projectId && owns({ projectId })) touched.add(projectId);
    }
  }
}

/** Entries that are applied already are repeats, and entries after a gap must wait. */
export const reportOfEntries = (journal: Journal, entries: JournalEntry[]): Report => ({
  journal,
  apply: (batch) => applyEntries(batch, entries),
});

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
    await applyReports(tx, [{ journal, apply: (batch) => applySnapshot(batch, snapshot, rebuilt) }]);
    return snapshot.seq;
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
  await replaceDuties(tx, runner.id, (snapshot.duties ?? []).filter(owns));
  await forgetTurns(tx, runner.id);
  await replaceIncidents(tx, runner, snapshot.incidents.filter(owns), rebuilt);
  batch.usage = snapshot.usage.filter(owns);
  for (const projectId of batch.own) touched.add(projectId);
  return snapshot.seq;
}
