import { LIMITS, parseAmount } from '@steward/core';
import { InvalidArgumentError } from 'commander';
import { wholeNumberFrom } from '../commands/define.ts';

export function dollars(text: string): number {
  const { min, max } = LIMITS.budgetUsd;
  const amount = parseAmount(text);
  if (amount !== null && amount >= min && amount <= max) return amount;
  throw new InvalidArgumentError(`It must be dollars from ${min} to ${max}, such as 12.50.`);
}

export const tokens = (text: string): number => wholeNumberFrom(LIMITS.budgetTokens)(String(parseAmount(text)));
