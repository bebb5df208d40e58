/**
 * A run of `steward govern`, as `state.toml` holds it, and the moves that its status can make.
 *
 *     starting → ready → making → verifying → ended
 *                  ↑                  │ ⇅
 *                  └──────────────────┴ awaiting_ack
 *
 * Whatever is at work can be `halted`, by a breaker, a person or an error, and goes on later from `resumeAt`.
 */
import type { AgentName } from '../settings.ts';
import type { Spend } from '../spend/cost.ts';
import type { Instant } from '../time.ts';
import type { Iteration } from './breakers.ts';
import type { Maker, RunLimits } from './contract.ts';
import type { StopProof } from './proof.ts';

export const WORKING_STATUSES = ['starting', 'ready', 'making', 'verifying'] as const;
export const LOOP_STATUSES = [...WORKING_STATUSES, 'awaiting_ack', 'halted', 'ended'] as const;
type LoopStatus = (typeof LOOP_STATUSES)[number];

export const LOOP_MOVES: Record<LoopStatus, readonly LoopStatus[]> = {
  starting: ['ready', 'halted', 'ended'],
  ready: ['making', 'halted', 'ended'],
  making: ['verifying', 'ready', 'halted', 'ended'],
  verifying: ['ready', 'awaiting_ack', 'halted', 'ended'],
  awaiting_ack: ['ready', 'verifying', 'ended'],
  halted: [...WORKING_STATUSES, 'ended'],
  ended: [],
};

/** The latest call to an agent. After a kill, its spend is counted again from the agent's own records. */
type OpenCall = { number: number; agent: AgentName; sessionId: string; since: Instant; spendBefore: Spend };

/** TOML has no null, so what is not there yet is absent. */
export type LoopState = {
  version: 1;
  id: string;
  status: LoopStatus;
  resumeAt?: (typeof WORKING_STATUSES)[number];
  startedAt: Instant;
  goal: string;
  maker: Maker;
  contractHash: string;
  /** The person's own commit and branch when the run began. `base` adds the contract to it, if that was uncommitted. */
  from: { commit: string; branch?: string };
  base: string;
  branch: string;
  worktree: string;
  /** The contract's, plus what has been granted. */
  limits: RunLimits;
  attempts: number;
  iterations: Iteration[];
  grantedAfter: number;
  spend: Spend;
  /** The maker's models that have answered and have no price. */
  unpriced?: string[];
  workedMs: number;
  calls: number;
  call?: OpenCall;
  /** The maker's conversation. */
  sessionId?: string;
  /** What the maker is told next. */
  owed?: string;
};

export const canMove = (from: LoopStatus, to: LoopStatus): boolean => from === to || LOOP_MOVES[from].includes(to);

/** The status in which each outcome leaves a run. */
export const STATUS_AFTER: Record<StopProof['outcome'], LoopStatus> = {
  proven: 'ended',
  unverified: 'ended',
  unchanged: 'ended',
  rejected: 'ended',
  violation: 'ended',
  refused: 'halted',
  awaiting_ack: 'awaiting_ack',
  breaker: 'halted',
  stopped: 'halted',
  error: 'halted',
};

export const GOVERN_EXIT = { proven: 0, error: 1, refused: 2, breaker: 3, violation: 4, awaiting_ack: 5, locked: 6 };

/** Only a proof exits 0. Work that nothing has checked is refused one, whoever approved it. */
export const EXIT_CODES: Record<StopProof['outcome'], number> = {
  ...GOVERN_EXIT,
  unverified: GOVERN_EXIT.refused,
  unchanged: GOVERN_EXIT.refused,
  rejected: GOVERN_EXIT.refused,
  stopped: GOVERN_EXIT.error,
};
