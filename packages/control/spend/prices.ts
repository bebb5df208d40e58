import { PRICES, toMicroUsd } from '@steward/core';
import type { NewPrice, PriceView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { loadToday } from './ledger.ts';
import { ownersPrices } from './price-list.ts';
import { changeTerms } from './review.ts';

const MOST_PRICES = 500;

/** The owner's first. */
export async function listPrices({ prisma }: Control): Promise<PriceView[]> {
  const own = await ownersPrices(prisma);
  const rest = PRICES.filter(({ model }) => !own.some((price) => price.model === model));
  return [...own.map((price) => ({ ...price, custom: true })), ...rest.map((price) => ({ ...price, custom: false }))];
}

export async function setPrice(control: Control, caller: Caller, price: NewPrice): Promise<PriceView[]> {
  const { input, output, cacheRead = input, cacheWrite5m = input, cacheWrite1h = cacheWrite5m } = price;
  const dollars = Object.entries({ input, output, cacheRead, cacheWrite5m, cacheWrite1h });
  const rates = Object.fromEntries(dollars.map(([kind, usd]) => [kind, toMicroUsd(usd)]));
  const model = price.model.trim();
  await changeTerms(control, caller, async (tx) => {
    if ((await tx.price.count({ where: { model: { not: model } } })) >= MOST_PRICES) {
      throw new Refusal('CONFLICT', `You have set ${MOST_PRICES} prices, which is the limit. Remove one first.`);
    }
    const { day: date } = await loadToday(tx, Date.now());
    const update = { rates, date, source: price.source ?? `Set by ${caller.name}` };
    await tx.price.upsert({ where: { model }, create: { model, ...update }, update });
  });
  return listPrices(control);
}

export async function resetPrice(control: Control, caller: Caller, { model }: { model: string }): Promise<PriceView[]> {
  await changeTerms(control, caller, async (tx) => {
    const { count } = await tx.price.deleteMany({ where: { model } });
    if (count === 0) throw new Refusal('NOT_FOUND', `You have set no price for ${model}. Check the list of prices.`);
  });
  return listPrices(control);
}
