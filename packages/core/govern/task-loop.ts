/** A task under its contract: what is pinned, what has been counted, and what it waits for. */
import type { Instant } from '../time.ts';
import type { Iteration } from './breakers.ts';
import type { Contract, PinnedContract, RunLimits } from './contract.ts';
import type { Verification } from './verification.ts';

export type TaskLoop = {
  contract: Pick<PinnedContract, 'hash' | 'source'> & { gates: string[]; reviews: string[]; ack: Contract['ack'] };
  /** The contract's, plus what people have granted. */
  limits: RunLimits;
  iterations: Iteration[];
  grantedAfter: number;
  /** The newest verification, red ones included. */
  last: Verification | null;
  /** The tree that waits for a person's Approve or Reject. */
  pause: { tree: string; since: Instant } | null;
  approval: { tree: string; by: string; at: Instant } | null;
};
