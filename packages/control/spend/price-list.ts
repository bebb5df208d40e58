import { PRICES, type Price, type PriceList, priceListOf } from '@steward/core';
import { rates } from '@steward/protocol';
import type { Store } from '../store.ts';

export async function ownersPrices(store: Store): Promise<Price[]> {
  const rows = await store.price.findMany({ orderBy: { model: 'asc' } });
  return rows.map((row) => ({ ...row, rates: rates.parse(row.rates) }));
}

export const loadPriceList = async (store: Store): Promise<PriceList> =>
  priceListOf([...PRICES, ...(await ownersPrices(store))]);
