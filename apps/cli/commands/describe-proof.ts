import {
  describeGateTime,
  describeRunCost,
  describeStop,
  GATE_WORDS,
  type GateResult,
  OUTCOME_WORDS,
  VERDICT_WORDS,
  VIOLATION_TITLES,
} from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import { fields, indent, oneLine } from '../output.ts';

function describeGate({ name, status, exitCode, durationMs, detail, redOnBase, output }: GateResult): string {
  const facts = [
    GATE_WORDS[status].toLowerCase(),
    exitCode !== null && `exit ${exitCode}`,
    describeGateTime(durationMs),
  ];
  const line = oneLine(
    `Gate ${name}: ${[...facts, detail, redOnBase && 'red on its base too'].filter(Boolean).join(' · ')}`,
  );
  return status !== 'passed' && output?.trim() ? `${line}\n${indent(output)}` : line;
}

/** The proof of a card that has stopped, or the newest verification of one that is under way. */
export function describeCardProof({ status, loop, pausedTree, proof: latest }: CardDetail): string {
  const proof = ['queued', 'running', 'waiting'].includes(status) ? null : latest;
  const found = proof ?? loop?.last;
  if (!found) return '';
  const details = [
    ...found.violations.map(({ kind, paths }) => oneLine(`${VIOLATION_TITLES[kind]}: ${paths.join(', ')}`)),
    ...found.gates.map(describeGate),
    ...found.verdicts.map(({ name, agent, status, reason }) =>
      [oneLine(`Review ${name} (${agent}): ${VERDICT_WORDS[status].toLowerCase()}`), indent(reason)]
        .join('\n')
        .trimEnd(),
    ),
    fields({
      Iterations: loop && `${loop.iterations} of ${loop.limits.iterations}`,
      'Tests edited': found.editedTests.join(', '),
      Cost: proof && describeRunCost(proof.cost).replace('Cost unknown', 'unknown'),
      'Approved by': proof?.approvedBy,
      Contract: loop?.contract.hash,
      Base: found.base,
      Candidate: found.candidate,
      'Tree to approve': pausedTree,
    }),
  ];
  const heading = proof ? `${OUTCOME_WORDS[proof.outcome]}: ${describeStop(proof)}` : 'Last verified:';
  return [heading, ...details.map(indent)].join('\n');
}
