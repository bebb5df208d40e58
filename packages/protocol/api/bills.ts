import { VENDORS } from '@steward/core';
import { z } from 'zod';
import { isoTime, text } from '../fields.ts';
import { spendFigure } from '../spend.ts';
import { route } from './route.ts';
import { spendPeriod } from './spend.ts';

export const ADMIN_KEY_CHARS = 400;

const vendor = z.enum(VENDORS, `must be one of: ${VENDORS.join(', ')}`);

const reconciledDay = z.object({
  /** In UTC. */
  day: z.iso.date(),
  /** Use of this vendor's models in all projects, less what a subscription paid for. */
  estimate: spendFigure.extend({ label: z.literal('estimate') }),
  /** Null for a day that the vendor has not reported. */
  billed: z.object({ label: z.literal('true_bill'), microUsd: z.number() }).nullable(),
  /** Billed less estimated. Null if either is unknown. */
  differenceMicroUsd: z.number().nullable(),
  /** The bill was read before this day ended, so both figures run only to `checkedAt`. */
  partial: z.boolean(),
});
export type ReconciledDay = z.output<typeof reconciledDay>;

const vendorBill = z.object({
  vendor,
  scope: z.string().nullable(),
  checkedAt: isoTime,
  /** Why the figures are older than they should be. */
  problem: z.string().nullable(),
  /** Newest first, without the days on which nothing is known to have been used or billed. */
  days: z.array(reconciledDay),
  /** Over the days that have a difference. Null if none has. */
  total: z
    .object({
      days: z.number(),
      estimateMicroUsd: z.number(),
      billedMicroUsd: z.number(),
      differenceMicroUsd: z.number(),
    })
    .nullable(),
});
export type VendorBill = z.output<typeof vendorBill>;

/** One for each vendor that has a key. */
const vendorBills = z.array(vendorBill);

const billPeriod = spendPeriod.pick({ days: true, from: true, to: true });
export type BillPeriod = z.output<typeof billPeriod>;

export const newAdminKey = z.strictObject({
  vendor,
  key: text(ADMIN_KEY_CHARS)
    .trim()
    .regex(/^[\w-]{8,}$/, 'is not an admin key'),
  /** The id of an Anthropic workspace, or `default`, or of an OpenAI project. */
  scope: z
    .string()
    .trim()
    .regex(/^[\w-]{1,100}$/, 'is not an id, such as wrkspc_01Jw or proj_abc')
    .optional(),
});
export type NewAdminKey = z.output<typeof newAdminKey>;

export const billRoutes = {
  get: route('GET', '/bills', 'Each vendor’s bill beside the estimate, by UTC day (the owner)')
    .input(billPeriod)
    .output(vendorBills),
  check: route('POST', '/bills/check', 'Read the bills now (the owner)').input(billPeriod).output(vendorBills),
  setKey: route('PUT', '/bills/keys/{vendor}', 'Save a vendor’s admin key, once it has read a bill (the owner)')
    .input(newAdminKey)
    .output(vendorBills),
  removeKey: route('DELETE', '/bills/keys/{vendor}', 'Forget a vendor’s admin key and its bills (the owner)')
    .input(z.object({ vendor }))
    .output(vendorBills),
};
