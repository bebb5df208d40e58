import { MOST_SPEND_DAYS, VENDOR_WORDS, VENDORS, type Vendor } from '@steward/core';
import { ADMIN_KEY_CHARS } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { askSecret, canAsk } from '../confirm.ts';
import { type Format, print } from '../output.ts';
import { Problem } from '../problem.ts';
import { readTextFile } from '../text-file.ts';
import { define, wholeNumberFrom } from './define.ts';
import { describeBills } from './describe-bills.ts';

async function showBills({ days, check, ...format }: Format & { days: number; check?: boolean }): Promise<void> {
  const bills = await (check ? api.bills.check({ days }) : api.bills.get({ days }));
  print(format, bills, describeBills);
  if (check && bills.some(({ problem }) => problem)) process.exitCode = 1;
}

/** What was typed is not repeated, in case it is the key. */
function vendorNamed(text: string): Vendor {
  const vendor = VENDORS.find((each) => each === text.toLowerCase());
  if (vendor) return vendor;
  throw new Problem(`Name the vendor: ${VENDORS.join(' or ')}. The key is asked for, or read from standard input.`);
}

async function setKey(named: string, options: Format & { scope?: string; remove?: boolean }): Promise<void> {
  const { scope, remove, ...format } = options;
  const vendor = vendorNamed(named);
  const { name } = VENDOR_WORDS[vendor];
  if (remove) return print(format, await api.bills.removeKey({ vendor }), () => `Removed ${name}’s key and bills.`);
  // Never an argument, which the shell's history and the process list would keep.
  const key = await (canAsk() ? askSecret(`${name} admin key: `) : readTextFile('-', ADMIN_KEY_CHARS));
  const bills = await api.bills.setKey({ vendor, key, scope });
  print(format, bills, () => describeBills(bills.filter((bill) => bill.vendor === vendor)));
}

export function addBillCommands(spend: Command): void {
  define(spend, 'bills', 'Show what each vendor billed, beside the estimate', 'steward spend bills --check')
    .option('--days <number>', 'how many UTC days, up to today', wholeNumberFrom({ min: 1, max: MOST_SPEND_DAYS }), 30)
    .option('--check', 'read the bills now, and exit 1 if one cannot be read')
    .action(showBills);

  define(
    spend,
    'key <vendor>',
    `Save the admin key of ${VENDORS.join(' or ')}, from a prompt or standard input`,
    'steward spend key anthropic --scope wrkspc_01Jw',
  )
    .option('--scope <id>', 'only this Anthropic workspace (or default), or this OpenAI project')
    .option('--remove', 'forget the key and its bills instead')
    .action(setKey);
}
