/** What the owner can do with bills. They cover the whole organization, so nobody else sees them. */
import { VENDOR_WORDS, VENDORS, type Vendor } from '@steward/core';
import type { BillPeriod, NewAdminKey, VendorBill } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { seal } from '../access/sealed.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { transact } from '../store.ts';
import { announceBills, checkBill, checkedAs, daysToRead, storeBill } from './check.ts';
import { fetchBill, requireScope } from './client.ts';
import { loadBills } from './report.ts';
import { VENDOR_APIS } from './vendors.ts';

const LAST_MONTH = { days: 30 };

function requireOwner({ isOwner }: Caller): void {
  if (!isOwner) throw new Refusal('FORBIDDEN', 'Only the owner of this Steward can see or set up its bills. Ask them.');
}

export async function getBills({ prisma }: Control, caller: Caller, period: BillPeriod): Promise<VendorBill[]> {
  requireOwner(caller);
  return loadBills(prisma, period);
}

/** A vendor that fails has its `problem` in the answer, and keeps no other from being read. */
export async function checkBills(control: Control, caller: Caller, period: BillPeriod): Promise<VendorBill[]> {
  requireOwner(caller);
  const keys = await control.prisma.billingKey.findMany();
  if (keys.length === 0) throw new Refusal('CONFLICT', 'No vendor has an admin key. Add one with `steward spend key`.');
  await Promise.all(keys.map((key) => checkBill(control, key, Date.now())));
  return loadBills(control.prisma, period);
}

function refuseOthersKey({ vendor, key }: NewAdminKey): void {
  const other = VENDORS.find((each) => each !== vendor && VENDOR_APIS[each].keys.test(key));
  if (!other) return;
  const [theirs, wanted] = [VENDOR_WORDS[other].name, VENDOR_WORDS[vendor].name];
  throw new Refusal('BAD_REQUEST', `That is a key of ${theirs}’s, so it was not sent to ${wanted}. Give ${wanted}’s.`);
}

/** Nothing changes unless the key can read a bill. */
export async function setAdminKey(control: Control, caller: Caller, given: NewAdminKey): Promise<VendorBill[]> {
  requireOwner(caller);
  refuseOthersKey(given);
  const { vendor, key, scope = null } = given;
  const now = Date.now();
  // A new key may be another organization's, so the days that were known are read again rather than kept.
  const oldest = await control.prisma.billedDay.findFirst({ where: { vendor }, orderBy: { day: 'asc' } });
  const { from, to } = daysToRead(now, now);
  const days = { from: oldest ? Math.max(Math.min(from, Date.parse(oldest.day)), daysToRead(0, now).from) : from, to };
  const bill = await fetchBill(control, { vendor, key, scope }, days);
  await requireScope(control, { vendor, key, scope });
  const update = { sealedKey: seal(control.secret, key), scope, ...checkedAs(now) };
  await transact(control.prisma, async (tx) => {
    await tx.billingKey.upsert({ where: { vendor }, create: { vendor, ...update }, update });
    await tx.billedDay.deleteMany({ where: { vendor } });
    await storeBill(tx, vendor, bill);
  });
  return loadBills(control.prisma, LAST_MONTH);
}

export async function removeAdminKey(
  { prisma }: Control,
  caller: Caller,
  { vendor }: { vendor: Vendor },
): Promise<VendorBill[]> {
  requireOwner(caller);
  await transact(prisma, async (tx) => {
    const { count } = await tx.billingKey.deleteMany({ where: { vendor } });
    if (count === 0) throw new Refusal('NOT_FOUND', `${VENDOR_WORDS[vendor].name} has no admin key to remove.`);
    await announceBills(tx);
  });
  return loadBills(prisma, LAST_MONTH);
}
