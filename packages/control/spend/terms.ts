import { addSpend, type Instant, type Used } from '@steward/core';
import type { BudgetTerms, ToRunner } from '@steward/protocol';
import type { Control } from '../control.ts';
import type { Journal } from '../link/batches.ts';
import { loadToday } from './ledger.ts';
import { ownersPrices } from './price-list.ts';
import type { Item } from './usage.ts';

function usedBy(items: Item[]): Used {
  const { totalTokens, pricedMicroUsd } = addSpend(items);
  return { totalTokens, pricedMicroUsd };
}

async function termsFor(control: Control, { runnerId, journalId }: Journal, now: Instant): Promise<BudgetTerms> {
  const store = control.prisma;
  const { zone, day, bounds, ceiling } = await loadToday(store, now);
  const items = await control.spendPace.usedElsewhere(journalId, bounds);
  const checkouts = await store.checkout.findMany({
    where: { runnerId },
    select: { projectId: true },
    orderBy: { projectId: 'asc' },
  });
  const projects = checkouts.flatMap(({ projectId }) => {
    const own = items.filter((item) => item.projectId === projectId);
    return own.length > 0 ? { projectId, ...usedBy(own) } : [];
  });
  const prices = (await ownersPrices(store)).map(({ model, rates }) => ({ model, rates }));
  return { zone, ceiling, prices, elsewhere: { day, all: usedBy(items), projects } };
}

/** For one socket. Each call sends its runner the terms, if they have changed since the last. */
export function termsSender(control: Control, send: (message: ToRunner) => void): (journal: Journal) => Promise<void> {
  let sent = '';
  return async (journal) => {
    const terms = await termsFor(control, journal, Date.now());
    if (JSON.stringify(terms) !== sent) send({ type: 'budgets', terms });
    sent = JSON.stringify(terms);
  };
}
