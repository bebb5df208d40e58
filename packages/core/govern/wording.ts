/** Why a loop stopped, in the same words on a card, in a message and in a terminal. */
import { describeTokens, describeUsd } from '../spend/wording.ts';
import type { RunCost, StopProof } from './proof.ts';

/** The API gives a proof's time as text, and no sentence needs it. */
type WordedProof = Omit<StopProof, 'at'>;

const NAMED_PATHS = 3;

export const OUTCOME_WORDS: Record<WordedProof['outcome'], string> = {
  proven: 'Proven',
  unverified: 'Unverified',
  unchanged: 'No changes',
  awaiting_ack: 'Waiting for approval',
  rejected: 'Rejected',
  breaker: 'Stopped by a breaker',
  violation: 'Violation',
  refused: 'Refused',
  stopped: 'Stopped',
  error: 'Could not finish',
};

export const describeIterations = (count: number): string => `${count} ${count === 1 ? 'iteration' : 'iterations'}`;

function pathsIn({ violations, reason }: WordedProof): string {
  const paths = violations.find(({ kind }) => kind === reason)?.paths ?? [];
  if (paths.length === 0) return '';
  const more = paths.length > NAMED_PATHS ? ' and more' : '';
  return `: ${paths.slice(0, NAMED_PATHS).join(', ')}${more}`;
}

function standing({ gates, verdicts }: WordedProof): string {
  const red = gates.filter(({ status }) => status === 'failed').map(({ name }) => name);
  if (red.length > 0) return `, with ${red.join(', ')} still red`;
  const veto = verdicts.find(({ status }) => status === 'vetoed');
  return veto ? `, with a veto from ${veto.name}` : '';
}

function passes({ gates, verdicts }: WordedProof): string {
  const passed = gates.length === 1 ? `The gate ${gates[0]?.name} passed` : `All ${gates.length} gates passed`;
  return verdicts.length > 0 ? `${passed}, and ${verdicts.map(({ name }) => name).join(', ')} approved` : passed;
}

const REASONS: Record<WordedProof['reason'], (proof: WordedProof) => string> = {
  gates_passed: passes,
  no_gates: () => 'There are no gates, so nothing has checked this work',
  no_changes: () => 'It finished without changing anything',
  ack_required: (proof) => `The contract asks for a person’s approval${standing(proof)}`,
  by_person: ({ outcome }) => (outcome === 'rejected' ? 'A person rejected it' : 'A person stopped it'),
  iterations: (proof) => `It used its ${describeIterations(proof.iterations)}${standing(proof)}`,
  no_progress: (proof) => `It made no progress: the same files kept giving the same results${standing(proof)}`,
  run_budget: (proof) => `It used up its budget${standing(proof)}`,
  daily_ceiling: (proof) => `The daily ceiling across all runs is reached${standing(proof)}`,
  forbidden_path: (proof) => `It touched a forbidden path${pathsIn(proof)}`,
  contract_changed: (proof) => `The contract was changed${pathsIn(proof)}`,
  node_modules: (proof) => `It tampered with node_modules${pathsIn(proof)}`,
  bad_contract: () => 'The contract cannot be used',
  cannot_honour: () => 'The contract cannot be honoured',
  gate_could_not_run: ({ gates }) => {
    const gate = gates.find(({ status }) => status === 'could_not_run');
    return gate
      ? `The gate ${gate.name} could not run${gate.detail ? `: ${gate.detail}` : ''}`
      : 'A gate could not run';
  },
  no_verdict: ({ verdicts }) => {
    const broken = verdicts.find(({ status }) => status === 'broken');
    return broken ? `The review ${broken.name} gave no verdict. ${broken.reason}` : 'A review gave no verdict';
  },
  maker_failed: () => 'The maker failed',
  publication_failed: () => 'It could not be published',
  steward_failed: () => 'The loop could not go on',
};

/** The reason as a sentence, then the proof's own detail. `OUTCOME_WORDS` has its heading. */
export function describeStop(proof: WordedProof): string {
  const reason = REASONS[proof.reason](proof).replace(/(?<![.?!])$/, '.');
  return proof.detail ? `${reason} ${proof.detail}` : reason;
}

/** "$0.42 (estimate) · 120K tokens" */
export function describeRunCost({ label, microUsd, tokens }: RunCost): string {
  const dollars =
    microUsd === null ? 'Cost unknown' : `${describeUsd(microUsd)} (${label === 'true_bill' ? 'billed' : 'estimate'})`;
  return tokens === null ? dollars : `${dollars} · ${describeTokens(tokens)}`;
}
