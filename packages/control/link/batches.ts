/**
 * What batches of reports need before and after their entries. It is done for all the batches of a transaction at once,
 * so its statements do not grow with their number.
 */
import type { Usage } from '@steward/core';
import { checkoutRecord } from '@steward/protocol';
import { gatheringActivity } from '../activity/record.ts';
import { announceAll, type Change } from '../live/changes.ts';
import { concernsOfCheckout } from '../notify/concerns.ts';
import { tellOfHindrances } from '../notify/tell.ts';
import { applySlots, type SlotReport } from '../sessions/slots.ts';
import { applyUsage } from '../spend/usage.ts';
import type { Store } from '../store.ts';
import type { RunnerRef } from './runners.ts';

/** With `connection`, a batch fails whole if the runner has said hello again since. */
export type Journal = { runnerId: string; journalId: string; connection?: number };

export type Batch = {
  tx: Store;
  runner: RunnerRef;
  journal: Journal;
  /** Null for a journal that is new to us. */
  applied: number | null;
  /** The runner's projects. */
  own: string[];
  owns(report: { projectId: string }): boolean;
  /** The projects whose cards or sessions have changed. */
  touched: Set<string>;
  /** The projects whose checkout has something to tell, or may have ceased to. */
  hindered: Set<string>;
  /** These wait, to be stored with those of the other batches. */
  usage: Usage[];
  slots: SlotReport[];
};

/** `apply` returns the sequence number that it reached, or null if it applied nothing. */
export type Report = { journal: Journal; apply(batch: Batch): Promise<number | null> };

type RunnerRow = RunnerRef & { journalId: string | null; appliedSeq: number; checkouts: unknown[] };

/** Locks their projects first, so that what is read of them stays true. */
async function loadRunners(tx: Store, ids: string[]): Promise<RunnerRow[]> {
  const locked = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Project" WHERE id IN (SELECT "projectId" FROM "Checkout" WHERE "runnerId" = ANY(${ids}::text[]))
    ORDER BY id FOR NO KEY UPDATE`;
  return tx.$queryRaw`
    SELECT id, name, "journalId", "appliedSeq", to_jsonb(ARRAY(
      SELECT record || jsonb_build_object('projectId', "projectId") FROM "Checkout"
      WHERE "runnerId" = "Runner".id AND "projectId" = ANY(${locked.map(({ id }) => id)}::text[]))) AS checkouts
    FROM "Runner" WHERE id = ANY(${ids}::text[])`;
}

function openBatch(tx: Store, journal: Journal, rows: RunnerRow[]): Batch {
  const row = rows.find(({ id }) => id === journal.runnerId);
  if (!row) throw new Error(`There is no runner ${journal.runnerId}.`);
  const checkouts = row.checkouts.map((record) => checkoutRecord.parse(record));
  const own = checkouts.map(({ projectId }) => projectId);
  const hindered = checkouts.filter((checkout) => concernsOfCheckout(checkout, [], row.name).length > 0);
  return {
    ...{ tx, journal, own, runner: { id: row.id, name: row.name } },
    applied: row.journalId === journal.journalId && row.appliedSeq >= 0 ? row.appliedSeq : null,
    owns: ({ projectId }) => own.includes(projectId),
    touched: new Set(),
    hindered: new Set(hindered.map(({ projectId }) => projectId)),
    usage: [],
    slots: [],
  };
}

async function countApplied(tx: Store, batches: Batch[]): Promise<void> {
  const counts = JSON.stringify(batches.map(({ journal, applied }) => ({ ...journal, applied })));
  const updated = await tx.$executeRaw`
    UPDATE "Runner" SET "journalId" = batch."journalId", "appliedSeq" = batch.applied
    FROM jsonb_to_recordset(${counts}::jsonb) AS batch ("runnerId" text, "journalId" text, connection int, applied int)
    WHERE id = batch."runnerId" AND connections = coalesce(batch.connection, connections)`;
  if (updated < batches.length) throw new Error('The runner has connected again.');
}

function changesOf({ touched, usage }: Batch): Change[] {
  return [
    ...[...touched].map((projectId) => ({ topic: 'tasks', projectId }) as const),
    ...usage.map(({ projectId }) => ({ topic: 'spend', projectId }) as const),
  ];
}

async function closeBatches(tx: Store, batches: Batch[]): Promise<void> {
  await applySlots(
    tx,
    batches.flatMap(({ slots }) => slots),
  );
  for (const { runner, touched, hindered } of batches) {
    for (const projectId of hindered) if (touched.has(projectId)) await tellOfHindrances(tx, runner, projectId);
  }
  await countApplied(tx, batches);
  await applyUsage(tx, batches);
  await announceAll(tx, batches.flatMap(changesOf));
}

async function applyInOrder(tx: Store, reports: Report[]): Promise<number[]> {
  const ids = reports.map(({ journal }) => journal.runnerId);
  const rows = await loadRunners(tx, ids);
  const [advanced, applied]: [Batch[], number[]] = [[], []];
  for (const { journal, apply } of reports) {
    const batch = openBatch(tx, journal, rows);
    const reached = await apply(batch);
    if (reached !== null) advanced.push({ ...batch, applied: reached });
    applied.push(reached ?? batch.applied ?? 0);
  }
  if (advanced.length > 0) await closeBatches(tx, advanced);
  return applied;
}

/** Returns, for each report, the last sequence number of its journal that is applied. */
export const applyReports = (tx: Store, reports: Report[]): Promise<number[]> =>
  gatheringActivity(tx, () => applyInOrder(tx, reports));
