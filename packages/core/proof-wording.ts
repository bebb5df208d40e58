/** The parts of a proof in a few words, for a card, a pull request and a terminal. `describeStop` has the whole. */
import type { Breaker } from './govern/breakers.ts';
import type { GateResult, Verdict, Verification, Violation } from './govern/verification.ts';
import { lastRound, type Task } from './task.ts';

export const BREAKER_WORDS: Record<Breaker, string> = {
  iterations: 'iterations',
  no_progress: 'no progress',
  run_budget: 'budget',
  daily_ceiling: 'daily ceiling',
};

export const GATE_WORDS: Record<GateResult['status'], string> = {
  passed: 'Passed',
  failed: 'Failed',
  could_not_run: 'Could not run',
};

export const VERDICT_WORDS: Record<Verdict['status'], string> = {
  approved: 'Approved',
  vetoed: 'Vetoed',
  broken: 'No verdict',
};

export const VIOLATION_TITLES: Record<Violation['kind'], string> = {
  forbidden_path: 'Forbidden path touched',
  contract_changed: 'Contract changed',
  node_modules: 'node_modules tampered with',
};

/** "80 ms", "2.4 s", "3 min 5 s" */
export function describeGateTime(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** "lint, test failed" or "judge vetoed it". Null when nothing in it is for the agent to repair. */
export function describeRed({ gates, verdicts }: Pick<Verification, 'gates' | 'verdicts'>): string | null {
  const failed = gates.filter(({ status }) => status === 'failed').map(({ name }) => name);
  if (failed.length > 0) return `${failed.join(', ')} failed`;
  const vetoes = verdicts.filter(({ status }) => status === 'vetoed').map(({ name }) => name);
  return vetoes.length > 0 ? `${vetoes.join(', ')} vetoed it` : null;
}

/** What a person is asked to approve: "the gate test passed", "lint failed". */
export function describeChecked(last: Pick<Verification, 'gates' | 'verdicts'> | null): string {
  const [first, ...others] = last?.gates ?? [];
  if (!last || !first) return 'no gate has checked it';
  const unrun = last.gates.find(({ status }) => status === 'could_not_run');
  const fault = describeRed(last) ?? (unrun && `${unrun.name} could not run`);
  return fault ?? (others.length === 0 ? `the gate ${first.name} passed` : `all ${last.gates.length} gates passed`);
}

export const FINISHES = ['landed', 'proven', 'unverified', 'unchanged'] as const;
export type Finish = (typeof FINISHES)[number];

/** What its last round's work came to, if that finished. Work with no proof, as from before a contract, is unverified. */
export function finishOf(task: Task): Finish | null {
  if (task.closed?.as === 'landed') return 'landed';
  const round = lastRound(task);
  if (round?.ending?.outcome !== 'finished') return null;
  if (round.candidate?.publication === 'unchanged') return 'unchanged';
  return task.proof?.outcome === 'proven' ? 'proven' : 'unverified';
}
