import { parseAmount } from '@steward/core';

/** Null for an empty box, and NaN for what is no amount. */
export const typedAmount = (text: string): number | null =>
  text.trim() === '' ? null : (parseAmount(text) ?? Number.NaN);
