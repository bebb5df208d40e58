import type { Environment } from '@steward/agents';
import type { ContractReview, PinnedContract, SetupStep, Verdict } from '@steward/core';
import type { Git } from '../../host/git.ts';

export type AskReview = (
  review: ContractReview,
  place: { checkout: string; base: string; candidate: string },
) => Promise<Verdict>;

export type VerifyJob = {
  /** Any repository that holds both commits. Only its objects and the names of its refs are used. */
  git: Git;
  base: string;
  candidate: string;
  pinned: PinnedContract;
  /** The checkout's own. The contract's replaces it. */
  setup: SetupStep[];
  /** Ignored files that the set-up or the gates need. */
  copy: { from: string; files: string[] } | null;
  /** Where the maker worked. It is looked at for violations, and nothing in it is run. */
  worktree: string | null;
  /** This loop's private folder, for logs and baselines. It survives restarts. */
  folder: string;
  env: Environment;
  signal: AbortSignal;
  /** Null asks none, and so gives no verdict. */
  askReview: AskReview | null;
  onStep?(line: string): void;
};

/** What it takes to run the gates. */
export type GateJob = Omit<VerifyJob, 'askReview' | 'candidate'>;

export const setupOf = ({ pinned, setup }: GateJob): SetupStep[] => pinned.contract.setup ?? setup;
