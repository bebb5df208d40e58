/** The parts of a proof in a few words, for a card, a pull request and a terminal. `describeStop` has the whole. */
import type { GateResult, Verdict, Verification, Violation } from './govern/verification.ts';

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
