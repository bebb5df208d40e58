/** `stop_proof`: the record of why a loop stopped. It is written atomically with the loop's state. */
import type { Spend } from '../spend/cost.ts';
import type { Instant } from '../time.ts';
import { BREAKERS } from './breakers.ts';
import type { PinnedContract } from './contract.ts';
import { type GateResult, type Verdict, type Verification, VIOLATION_KINDS, type Violation } from './verification.ts';

export const STOP_OUTCOMES = [
  'proven',
  'unverified',
  'unchanged',
  'awaiting_ack',
  'rejected',
  'breaker',
  'violation',
  'refused',
  'stopped',
  'error',
] as const;

export const STOP_REASONS = [
  'gates_passed',
  'no_gates',
  'no_changes',
  'ack_required',
  'by_person',
  ...BREAKERS,
  ...VIOLATION_KINDS,
  'bad_contract',
  'cannot_honour',
  'gate_could_not_run',
  'no_verdict',
  'maker_failed',
  'publication_failed',
  'steward_failed',
] as const;

export const COST_LABELS = ['true_bill', 'estimate', 'none'] as const;

/** With the label `none`, `microUsd` is null: an unknown cost is never zero. */
export type RunCost = { label: (typeof COST_LABELS)[number]; microUsd: number | null; tokens: number | null };

export type StopProof = {
  version: 1;
  outcome: (typeof STOP_OUTCOMES)[number];
  reason: (typeof STOP_REASONS)[number];
  /** One sentence of Steward's own, where the reason does not say it all. */
  detail: string | null;
  at: Instant;
  contractHash: string | null;
  contractSource: PinnedContract['source'] | null;
  /** An agent's name, or the program's. */
  maker: string;
  base: string;
  /** The last commit that was verified, which the gates, verdicts and violations are about. */
  candidate: string | null;
  tree: string | null;
  gates: GateResult[];
  verdicts: Verdict[];
  violations: Violation[];
  iterations: number;
  testsEdited: boolean;
  editedTests: string[];
  /** Who approved this tree, where the contract asks for that. */
  approvedBy: string | null;
  cost: RunCost;
};

export type Stop = Pick<StopProof, 'outcome' | 'reason'> & { detail?: string | null };

export type StoppedLoop = {
  at: Instant;
  contract: Pick<PinnedContract, 'hash' | 'source'> | null;
  maker: string;
  base: string;
  /** The newest verification, if there was one. */
  last: Verification | null;
  /** Found between verifications. They replace the last one's. */
  violations?: Violation[];
  iterations: number;
  approvedBy?: string | null;
  /** Null for a maker that reports none. */
  spend: Spend | null;
};

/** Tokens at list prices are an estimate, never a bill. With a part that has no price, the whole is unknown. */
function runCostOf(spend: Spend | null): RunCost {
  if (!spend || spend.totalTokens === 0) return { label: 'none', microUsd: null, tokens: null };
  const { costMicroUsd: microUsd, totalTokens: tokens } = spend;
  return { label: microUsd === null ? 'none' : 'estimate', microUsd, tokens };
}

export function proofOf({ outcome, reason, detail = null }: Stop, loop: StoppedLoop): StopProof {
  const { at, contract, maker, base, last, iterations } = loop;
  const editedTests = last?.editedTests ?? [];
  return {
    version: 1,
    outcome,
    reason,
    detail,
    at,
    contractHash: contract?.hash ?? null,
    contractSource: contract?.source ?? null,
    maker,
    base: last?.base ?? base,
    candidate: last?.candidate ?? null,
    tree: last?.tree ?? null,
    gates: last?.gates ?? [],
    verdicts: last?.verdicts ?? [],
    violations: loop.violations ?? last?.violations ?? [],
    iterations,
    testsEdited: editedTests.length > 0,
    editedTests,
    approvedBy: loop.approvedBy ?? null,
    cost: runCostOf(loop.spend),
  };
}
