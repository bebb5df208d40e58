/** When each slot was at work. Nothing else tells its work from its rest afterwards. */
import type { Slot } from '@steward/core';
import { iso, type Store } from '../store.ts';

const isAtWork = (slot: Slot | null): boolean =>
  slot?.endedAt === null && (slot.state === 'working' || slot.state === 'background');

/** `known` is the slot as it was last reported. */
export type SlotChange = { known: Slot | null; slot: Slot };

type Begun = { slotId: string; taskId: string | null; from: string; to: string | null };

/** One slot may have several changes, oldest first. */
export async function noteSpells(tx: Store, changes: SlotChange[]): Promise<void> {
  const ended: { slotId: string; to: string }[] = [];
  const begun: Begun[] = [];
  for (const { known, slot } of changes) {
    const { id: slotId, taskId } = slot;
    if (isAtWork(known) && isAtWork(slot) && known?.taskId === taskId) continue;
    const at = iso(slot.changedAt);
    if (isAtWork(known)) {
      const unstored = begun.findLast((spell) => spell.slotId === slotId);
      if (unstored) unstored.to = at;
      else ended.push({ slotId, to: at });
    }
    if (isAtWork(slot)) begun.push({ slotId, taskId, from: at, to: null });
  }
  if (ended.length + begun.length === 0) return;
  await tx.$executeRaw`
    WITH closed AS (
      UPDATE "Spell" SET "to" = ended."to"
      FROM jsonb_populate_recordset(NULL::"Spell", ${JSON.stringify(ended)}::jsonb) AS ended
      WHERE "Spell"."slotId" = ANY(${ended.map(({ slotId }) => slotId)}::text[])
        AND "Spell"."slotId" = ended."slotId" AND "Spell"."to" IS NULL)
    INSERT INTO "Spell" ("slotId", "taskId", "from", "to")
    SELECT "slotId", "taskId", "from", "to" FROM jsonb_populate_recordset(NULL::"Spell", ${JSON.stringify(begun)}::jsonb)`;
}
