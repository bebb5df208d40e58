/** When each slot was at work. Nothing else tells its work from its rest afterwards. */
import type { Slot } from '@steward/core';
import type { Store } from '../store.ts';

const isAtWork = (slot: Slot | null): boolean =>
  slot?.endedAt === null && (slot.state === 'working' || slot.state === 'background');

/** `known` is the slot as it was last reported. */
export async function noteSpell(tx: Store, known: Slot | null, slot: Slot): Promise<void> {
  const { id: slotId, taskId, changedAt } = slot;
  if (isAtWork(known) && isAtWork(slot) && known?.taskId === taskId) return;
  const at = new Date(changedAt);
  if (isAtWork(known)) await tx.spell.updateMany({ where: { slotId, to: null }, data: { to: at } });
  if (isAtWork(slot)) await tx.spell.createMany({ data: { slotId, taskId, from: at } });
}
