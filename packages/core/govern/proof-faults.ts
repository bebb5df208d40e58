/** What gives away a proof that Steward did not write, before anything is looked up or run. */
import { BREAKERS } from './breakers.ts';
import { type Contract, isByProcedure } from './contract.ts';
import type { StopProof } from './proof.ts';
import { VIOLATION_KINDS } from './verification.ts';

const REASONS_OF: Partial<Record<StopProof['outcome'], readonly StopProof['reason'][]>> = {
  proven: ['gates_passed'],
  breaker: BREAKERS,
  violation: VIOLATION_KINDS,
};

const where = (...faults: [found: boolean, sentence: string][]): string[] =>
  faults.flatMap(([found, sentence]) => (found ? [sentence] : []));

export function contradictionsIn(proof: StopProof): string[] {
  const { outcome, reason, gates, verdicts, violations, cost } = proof;
  const names = gates.map(({ name }) => name);
  const proven = outcome === 'proven';
  return where(
    [REASONS_OF[outcome]?.includes(reason) === false, `The outcome ${outcome} never has the reason ${reason}.`],
    [(proof.candidate === null) !== (proof.tree === null), 'It names a candidate or a tree, but not both.'],
    [proven && proof.candidate === null, 'It says proven, and names no candidate.'],
    [proven && proof.contractHash === null, 'It says proven, and names no contract.'],
    [proven && gates.length === 0, 'It says proven, and lists no gate.'],
    [proven && violations.length > 0, 'It says proven, and lists a violation.'],
    [new Set(names).size < names.length, 'It lists a gate twice.'],
    ...gates.flatMap(({ name, status, exitCode }): [boolean, string][] => [
      [proven && status !== 'passed', `It says proven, but the gate ${name} did not pass.`],
      [status === 'passed' && exitCode !== 0, `It says that the gate ${name} passed, without an exit code of 0.`],
    ]),
    ...verdicts.map(({ name, status }): [boolean, string] => [
      proven && status !== 'approved',
      `It says proven, but the review ${name} did not approve.`,
    ]),
    [proof.testsEdited !== proof.editedTests.length > 0, 'testsEdited disagrees with editedTests.'],
    [(cost.label === 'none') !== (cost.microUsd === null), 'The cost disagrees with its label.'],
  );
}

/** What a contract asks of a proven candidate, and this proof lacks. */
export function shortfallsOf(proof: StopProof, { gates, reviews, ack }: Contract): string[] {
  if (proof.outcome !== 'proven') return [];
  const hasVerdict = (review: Contract['reviews'][number]): boolean =>
    proof.verdicts.some(
      ({ name, agent, procedure }) =>
        name === review.name && (isByProcedure(review) ? procedure?.name === review.procedure : agent === review.agent),
    );
  const judgeOf = (review: Contract['reviews'][number]): string =>
    isByProcedure(review) ? `the procedure ${review.procedure}` : review.agent;
  return [
    ...gates
      .filter(({ name }) => !proof.gates.some((gate) => gate.name === name))
      .map(({ name }) => `It has no result for the gate ${name}.`),
    ...reviews
      .filter((review) => !hasVerdict(review))
      .map((review) => `It has no verdict from ${judgeOf(review)} for the review ${review.name}.`),
    ...where([ack !== 'never' && !proof.approvedBy, 'The contract asks for an approval, and it names nobody.']),
  ];
}
