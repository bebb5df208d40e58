/** A task under its contract: what is pinned, what has been counted, and what it waits for. */
import type { AgentName } from '../settings.ts';
import type { Instant } from '../time.ts';
import type { Iteration } from './breakers.ts';
import type { Contract, PinnedContract, RunLimits } from './contract.ts';
import type { Verification } from './verification.ts';

/** `microUsd` is what the models that have a price came to. */
export type RoundUse = { tokens: number; microUsd: number; unpriced: boolean };

export type TaskLoop = {
  contract: Pick<PinnedContract, 'hash' | 'source'> &
    Pick<Contract, 'ack' | 'limits'> & {
      gates: string[];
      reviews: string[];
      /** The agents that review, to which the card therefore never falls back. Absent where there is none. */
      judges?: AgentName[];
      /** The commit of the base branch at which it was read. */
      commit: string;
    };
  /** The contract's, plus what people have granted. */
  limits: RunLimits;
  iterations: Iteration[];
  grantedAfter: number;
  /** The newest verification, red ones included. */
  last: Verification | null;
  /** When the `finish` was called that `last` answers, and the one that the newest iteration counts. */
  verifiedFinish: Instant | null;
  countedFinish: Instant | null;
  /** What each round had used when it ended, by its number from 1. The journal, which may know more, stays on its host. */
  usedByRound: RoundUse[];
  /** For how long earlier pauses waited, which is no time worked. */
  pausedMs: number;
  /** The tree that waits for a person's Approve or Reject. */
  pause: { tree: string; since: Instant } | null;
  approval: { tree: string; by: string; at: Instant } | null;
};
