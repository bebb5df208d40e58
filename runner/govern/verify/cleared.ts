import { type Contract, judge, type Verification } from '@steward/core';

declare const cleared: unique symbol;

/** A commit that may be pushed. Only this file makes one. */
export type Cleared = { readonly commit: string; readonly proven: boolean; readonly [cleared]: true };

/** Null unless every gate and review of the contract passed. */
export const clear = (verification: Verification, contract: Pick<Contract, 'gates' | 'reviews'>): Cleared | null =>
  judge(verification, contract) === 'green' ? ({ commit: verification.candidate, proven: true } as Cleared) : null;

/** For a commit that has no gates to pass. A person reviews it, and it never lands by itself. */
export const unverified = (commit: string): Cleared => ({ commit, proven: false }) as Cleared;
