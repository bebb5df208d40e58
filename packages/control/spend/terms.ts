import { addSpend, type Instant, type Used } from '@steward/core';
import type { BudgetTerms, ToRunner } from '@steward/protocol';
import type { Journal } from '../link/ingest.ts';
import type { Store } from '../store.ts';
import { loadToday } from './ledger.ts';
import { ownersPrices } from './price-list.ts';
import { type Item, loadItems } from './usage.ts';

function usedBy(items: Item[]): Used {
  const { totalTokens, pricedMicroUsd } = addSpend(items);
  return { totalTokens, pricedMicroUsd };
}

async function termsFor(store: Store, { runnerId, journalId }: Journal, now: Instant): Promise<BudgetTerms> {
  const { zone, day, bounds, ceiling } = await loadToday(store, now);
  const items = await loadItems(store, { bounds, exceptJournal: journalId });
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
export function termsSender(store: Store, send: (message: ToRunner) => void): (journal: Journal) => Promise<void> {
  let sent = '';
  return async (journal) => {
    const terms = await termsFor(store, journal, Date.now());
    if (JSON.stringify(terms) !== sent) send({ type: 'budgets', terms });
    sent = JSON.stringify(terms);
  };
}
