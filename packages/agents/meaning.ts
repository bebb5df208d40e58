/** The readings that every agent's rules arrive at, before a rule's name and the input box are added. */
import type { DIALOG_REASONS, DismissKey, Reading } from '@steward/core';
import { resetTimeIn, type Sighting } from './reset-time.ts';

type Bare<Full> = Full extends Reading ? Omit<Full, 'rule' | 'mayType'> : never;
export type Meaning = Bare<Reading>;
export type Failure = Extract<Meaning, { state: 'api_error' | 'quota' }>;

const CLEARED_BY_A_RETRY: Failure['reason'][] = ['server_error', 'network_error', 'cut_off', 'rate_limited'];

export const plain = (state: Extract<Meaning, { reason: null }>['state'] | 'unknown'): Meaning => ({
  state,
  reason: null,
});

export function dialog(reason: (typeof DIALOG_REASONS)[number], dismissKey: DismissKey | null = null): Meaning {
  return { state: 'dialog', reason, dismissKey };
}

export function failureFor(reason: Failure['reason'], banner: string, sighting: Sighting): Failure {
  return reason === 'usage_limit' || reason === 'credit_spent'
    ? { state: 'quota', reason, resetsAt: resetTimeIn(banner, sighting) }
    : { state: 'api_error', reason, retryable: CLEARED_BY_A_RETRY.includes(reason) };
}
