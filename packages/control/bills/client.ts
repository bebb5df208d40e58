/** Reads a bill from a vendor. No word of a vendor's own is passed on, since its errors can quote the key. */
import { dayOf, type Instant, seconds, VENDOR_WORDS, type Vendor } from '@steward/core';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { type BillPage, VENDOR_APIS } from './vendors.ts';

export type Account = { vendor: Vendor; key: string; scope: string | null };
/** Micro-dollars by UTC day. A day that the vendor did not report is absent. */
export type Bill = Map<string, number>;

const PATIENCE_MS = seconds(30);
const MOST_PAGES = 400;
const MOST_PAGE_BYTES = 8 * 2 ** 20;

const trouble = (vendor: Vendor, words: string): Refusal =>
  new Refusal('SERVICE_UNAVAILABLE', `${VENDOR_WORDS[vendor].name} ${words}`);
const unreadable = (vendor: Vendor): Refusal =>
  trouble(vendor, 'sent a bill that Steward cannot read, or one that is not in US dollars.');

type Answer = { status: number; body: string };

async function ask(control: Control, { vendor, key }: Account, path: string, signal: AbortSignal): Promise<Answer> {
  const { origin, headers } = VENDOR_APIS[vendor];
  const address = (control.billingApis[vendor] ?? origin) + path;
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    // A redirect would take the key along.
    const response = await fetch(address, { headers: headers(key), redirect: 'manual', signal });
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > MOST_PAGE_BYTES) return { status: response.status, body: '' };
      chunks.push(chunk);
    }
    return { status: response.status, body: Buffer.concat(chunks).toString() };
  } catch {
    throw trouble(vendor, 'did not answer. Check the network, and try again.');
  }
}

function pageIn(vendor: Vendor, { status, body }: Answer): BillPage {
  if (status === 401 || status === 403) {
    const { name } = VENDOR_WORDS[vendor];
    throw new Refusal('BAD_REQUEST', `${name} does not accept this key for bills. Give an admin key that is in force.`);
  }
  if (status !== 200) throw trouble(vendor, `answered with status ${status}. Try again later.`);
  try {
    return VENDOR_APIS[vendor].page.parse(JSON.parse(body));
  } catch {
    throw unreadable(vendor);
  }
}

/** All of the days from `from` until `to`, or a `Refusal`: half a bill would pass for a small one. */
export async function fetchBill(
  control: Control,
  account: Account,
  { from, to }: { from: Instant; to: Instant },
  stop?: AbortSignal,
): Promise<Bill> {
  const { vendor, scope } = account;
  const { costs, query } = VENDOR_APIS[vendor];
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  const signal = AbortSignal.any([patience.signal, ...(stop ? [stop] : [])]);
  const search = new URLSearchParams(query(from, to));
  const bill: Bill = new Map();
  try {
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const { buckets, next } = pageIn(vendor, await ask(control, account, `${costs}?${search}`, signal));
      for (const { startsAt, lines } of buckets.filter(({ startsAt }) => startsAt >= from && startsAt < to)) {
        const day = dayOf(startsAt, 'UTC');
        const own = lines.filter((line) => scope === null || line.scope === scope);
        bill.set(
          day,
          own.reduce((sum, line) => sum + line.microUsd, bill.get(day) ?? 0),
        );
      }
      if (next === null) return bill;
      if (next === search.get('page')) break;
      search.set('page', next);
    }
    throw unreadable(vendor);
  } finally {
    clearTimeout(timer);
  }
}

/** A mistyped id would match no line of any bill, and show as nothing billed. */
export async function requireScope(control: Control, account: Account): Promise<void> {
  const { vendor, scope } = account;
  const path = scope && VENDOR_APIS[vendor].scopePath(scope);
  if (!path) return;
  // A key that may read only costs gets a 403 here, and is taken at its word.
  const { status } = await ask(control, account, path, AbortSignal.timeout(PATIENCE_MS));
  if (status === 429 || status >= 500) throw trouble(vendor, `answered with status ${status}. Try again later.`);
  if (status !== 400 && status !== 404) return;
  const words = VENDOR_WORDS[vendor];
  throw new Refusal('BAD_REQUEST', `${words.name} has no ${words.scope} ${scope}. Give its id, not its name.`);
}
