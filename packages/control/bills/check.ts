/**
 * The daily job. Bills settle late, so each check reads the last month again, and all that was missed since the one before.
 * A check that fails keeps the figures that were known, says why, and is tried again every hour.
 */
import {
  dayOf,
  hours,
  type Instant,
  MOST_SPEND_DAYS,
  minutes,
  nextBillCheck,
  startOfUtcDay,
  type Vendor,
} from '@steward/core';
import type { BillingKey } from '@steward/db';
import { unseal } from '../access/sealed.ts';
import type { Control } from '../control.ts';
import { announce } from '../live/changes.ts';
import { Refusal } from '../refusal.ts';
import { type Store, transact } from '../store.ts';
import { type Bill, fetchBill } from './client.ts';

const DAY_MS = hours(24);
const SETTLING_DAYS = 30;
/** How long the other workers leave a check to the one that began it. */
const CLAIM_MS = minutes(5);
const RETRY_MS = hours(1);
const KEY_UNREADABLE = 'The key was saved under another secret of this Steward, and cannot be read. Give it again.';

export const announceBills = (store: Store): Promise<void> => announce(store, { topic: 'spend', projectId: null });

export function daysToRead(checkedAt: Instant, now: Instant): { from: Instant; to: Instant } {
  const to = startOfUtcDay(now) + DAY_MS;
  const from = startOfUtcDay(Math.min(checkedAt, now)) - SETTLING_DAYS * DAY_MS;
  return { from: Math.max(from, to - MOST_SPEND_DAYS * DAY_MS), to };
}

export const checkedAs = (now: Instant): Pick<BillingKey, 'checkedAt' | 'dueAt' | 'problem'> => ({
  checkedAt: new Date(now),
  dueAt: new Date(nextBillCheck(now)),
  problem: null,
});

/** Call it with the key's row locked by a write. */
export async function storeBill(tx: Store, vendor: string, bill: Bill): Promise<void> {
  await tx.billedDay.deleteMany({ where: { vendor, day: { in: [...bill.keys()] } } });
  await tx.billedDay.createMany({ data: [...bill].map(([day, microUsd]) => ({ vendor, day, microUsd })) });
  await announceBills(tx);
}

export async function checkBill(control: Control, row: BillingKey, now: Instant, stop?: AbortSignal): Promise<void> {
  const { vendor, sealedKey, scope } = row;
  // Meanwhile the key may be replaced, or a later check may end first.
  const where = { vendor, sealedKey, checkedAt: { lte: new Date(Math.max(now, row.checkedAt.getTime())) } };
  try {
    const key = unseal(control.secret, sealedKey);
    if (key === null) throw new Refusal('CONFLICT', KEY_UNREADABLE);
    const days = daysToRead(row.checkedAt.getTime(), now);
    const bill = await fetchBill(control, { vendor: vendor as Vendor, key, scope }, days, stop);
    await transact(control.prisma, async (tx) => {
      const { count } = await tx.billingKey.updateMany({ where, data: checkedAs(now) });
      if (count === 0) return;
      // What was known of that day was only its start.
      await tx.billedDay.deleteMany({ where: { vendor, day: dayOf(row.checkedAt.getTime(), 'UTC') } });
      await storeBill(tx, vendor, bill);
    });
  } catch (error) {
    if (stop?.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    control.log.warn({ vendor, problem: error.message }, 'A bill could not be read');
    await transact(control.prisma, async (tx) => {
      await tx.billingKey.updateMany({ where, data: { problem: error.message, dueAt: new Date(now + RETRY_MS) } });
      await announceBills(tx);
    });
  }
}

/** Any number of workers may call this as often as they like. */
export async function sweepBills(control: Control, now: Instant, stop?: AbortSignal): Promise<void> {
  const { billingKey } = control.prisma;
  const due = { dueAt: { lte: new Date(now) } };
  const claim = { dueAt: new Date(now + CLAIM_MS) };
  for (const row of await billingKey.findMany({ where: due })) {
    const { count } = await billingKey.updateMany({ where: { vendor: row.vendor, ...due }, data: claim });
    if (count > 0) await checkBill(control, row, now, stop);
  }
}
