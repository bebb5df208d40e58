/** Copies of runners' slots. They change often, so any number are read in one statement and written in two. */
import { isDeepStrictEqual } from 'node:util';
import type { Slot } from '@steward/core';
import { slotRecord } from '@steward/protocol';
import { noteSpells, type SlotChange } from '../night/spells.ts';
import { namesAnothers } from '../runners/claims.ts';
import { isoOrNull, type Store, toJson } from '../store.ts';

export type SlotReport = { runnerId: string; slot: Slot };

async function loadSlots(tx: Store, ids: string[]): Promise<Map<string, SlotReport>> {
  const rows = await tx.$queryRaw<{ id: string; runnerId: string; record: unknown }[]>`
    SELECT id, "runnerId", record FROM "Slot" WHERE id = ANY(${ids}::text[])`;
  return new Map(rows.map(({ id, runnerId, record }) => [id, { runnerId, slot: slotRecord.parse(record) }]));
}

async function storeSlots(tx: Store, reports: SlotReport[]): Promise<void> {
  const rows = reports.map(({ runnerId, slot }) => {
    const { id, projectId, endedAt } = slot;
    return { id, projectId, runnerId, record: toJson(slotRecord, slot), endedAt: isoOrNull(endedAt) };
  });
  await tx.$executeRaw`
    INSERT INTO "Slot" SELECT * FROM jsonb_populate_recordset(NULL::"Slot", ${JSON.stringify(rows)}::jsonb)
    ON CONFLICT (id) DO UPDATE
    SET ("projectId", record, "endedAt") = (excluded."projectId", excluded.record, excluded."endedAt")`;
}

/** In the order given. A slot that another runner has reported stays that runner's. */
export async function applySlots(tx: Store, reports: SlotReport[]): Promise<void> {
  if (reports.length === 0) return;
  const ids = reports.map(({ slot }) => slot.id);
  const stored = await loadSlots(tx, ids);
  const latest = new Map<string, SlotReport>();
  const changes: SlotChange[] = [];
  for (const { runnerId, slot } of reports) {
    const { id, projectId, target, taskId } = slot;
    const last = latest.get(id) ?? stored.get(id);
    const known = last?.slot ?? null;
    if (last && (last.runnerId !== runnerId || isDeepStrictEqual(known, slot))) continue;
    if (await namesAnothers(tx, runnerId, [known ? null : id, known?.taskId === taskId ? null : taskId])) continue;
    latest.set(id, { runnerId, slot });
    changes.push({ known, slot });
    if (known?.target === target) continue;
    const where = { projectId, runnerId, live: true, sessionId: id };
    await tx.incident.updateMany({ where, data: { sessionName: target } });
  }
  if (latest.size > 0) await storeSlots(tx, [...latest.values()]);
  await noteSpells(tx, changes);
}
