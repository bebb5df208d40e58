/** Each vendor's bill beside Steward's estimate. Estimates are priced as they are read, so a new price reaches back here too. */
import { addSpend, dayOf, differenceOf, hours, type Instant, type Vendor, vendorOf } from '@steward/core';
import type { BillingKey } from '@steward/db';
import type { BillPeriod, ReconciledDay, VendorBill } from '@steward/protocol';
import { daysIn } from '../spend/report.ts';
import { groupItems } from '../spend/totals.ts';
import { loadItems } from '../spend/usage.ts';
import { iso, type Store } from '../store.ts';

const OVERDUE_MS = hours(1);
const NOT_CHECKED = 'The daily check is overdue, so no worker seems to be running. Restart Steward.';

function totalOf(days: ReconciledDay[]): VendorBill['total'] {
  const known = days.filter(({ differenceMicroUsd }) => differenceMicroUsd !== null);
  if (known.length === 0) return null;
  const estimateMicroUsd = addSpend(known.map(({ estimate }) => estimate)).pricedMicroUsd;
  const billedMicroUsd = known.reduce((sum, { billed }) => sum + (billed?.microUsd ?? 0), 0);
  return {
    days: known.length,
    estimateMicroUsd,
    billedMicroUsd,
    differenceMicroUsd: billedMicroUsd - estimateMicroUsd,
  };
}

async function reconcile(store: Store, vendor: Vendor, checkedAt: Instant, days: string[]): Promise<ReconciledDay[]> {
  const rows = await store.billedDay.findMany({ where: { vendor, day: { in: days } } });
  const bill = new Map(rows.map(({ day, microUsd }) => [day, Number(microUsd)]));
  const isPartial = (day: string): boolean => bill.has(day) && day === dayOf(checkedAt, 'UTC');
  // Two spans a day. The second holds what was used after that day's bill was read, and is left out.
  const bounds = days.flatMap((day) => [Date.parse(day), isPartial(day) ? checkedAt : Date.parse(day) + hours(24)]);
  const items = await loadItems(store, { bounds, withoutSubscriptions: true });
  const bySpan = groupItems(
    items.filter(({ model }) => vendorOf(model) === vendor),
    ({ span }) => span,
  );
  return days.map((day, index) => {
    const estimate = addSpend(bySpan.get(2 * index) ?? []);
    const microUsd = bill.get(day) ?? null;
    return {
      day,
      estimate: { label: 'estimate', ...estimate },
      billed: microUsd === null ? null : { label: 'true_bill', microUsd },
      differenceMicroUsd: differenceOf(estimate, microUsd),
      partial: isPartial(day),
    };
  });
}

async function billOf(store: Store, key: BillingKey, period: string[]): Promise<VendorBill> {
  const vendor = key.vendor as Vendor;
  const all = await reconcile(store, vendor, key.checkedAt.getTime(), period);
  const days = all.filter(({ estimate, billed }) => estimate.totalTokens > 0 || billed?.microUsd).reverse();
  const problem = key.problem ?? (Date.now() - key.dueAt.getTime() > OVERDUE_MS ? NOT_CHECKED : null);
  return { vendor, scope: key.scope, checkedAt: iso(key.checkedAt), problem, days, total: totalOf(days) };
}

export async function loadBills(store: Store, period: BillPeriod): Promise<VendorBill[]> {
  const { days } = daysIn(period, 'UTC');
  const keys = await store.billingKey.findMany({ orderBy: { vendor: 'asc' } });
  return Promise.all(keys.map((key) => billOf(store, key, days)));
}
