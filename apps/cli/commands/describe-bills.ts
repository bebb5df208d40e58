import {
  describeBilled,
  describeCost,
  describeDifference,
  describeReconciled,
  describeScope,
  VENDOR_WORDS,
} from '@steward/core';
import type { ReconciledDay, VendorBill } from '@steward/protocol';
import { localTime, paragraphs, table } from '../output.ts';

const COLUMNS: Record<string, (day: ReconciledDay) => string> = {
  'utc day': ({ day, partial }) => (partial ? `${day} so far` : day),
  estimate: ({ estimate }) => describeCost(estimate),
  billed: ({ billed }) => describeBilled(billed?.microUsd ?? null),
  difference: ({ differenceMicroUsd }) => describeDifference(differenceMicroUsd),
};

const describeBill = ({ vendor, scope, checkedAt, problem, days, total }: VendorBill): string =>
  [
    `${VENDOR_WORDS[vendor].name}’s bill for ${describeScope(vendor, scope)}, read at ${localTime(checkedAt)}`,
    problem && `Out of date: ${problem}`,
    table(days.toReversed(), COLUMNS, 'Nothing was estimated or billed in this period.'),
    total && `${describeReconciled(total)}.`,
  ]
    .filter(Boolean)
    .join('\n');

export const describeBills = (bills: VendorBill[]): string =>
  paragraphs(...bills.map(describeBill)) || 'No vendor has an admin key. Add one with `steward spend key anthropic`.';
