/** How a run stopped: why, where its work is, and what a person can do next. */
import { relative } from 'node:path';
import { describeIterations, describeRunCost, describeStop, OUTCOME_WORDS, type StopProof } from '@steward/core';
import type { Ending } from '@steward/runner';
import { fields, indent, paragraphs } from '../output.ts';
import { describeSpan } from './progress.ts';

const RUN = 'steward govern run';
const START_OVER = `\`${RUN} --fresh\` starts a new run.`;
const NOTHING_MADE =
  'The maker changed nothing: the gates pass without it. If the goal is not met, add a test that fails.';

const short = (commit: string): string => commit.slice(0, 10);

function grantFor({ state }: Ending): string {
  const { runUsd, runTokens, minutes } = state?.limits ?? {};
  const flags = Object.entries({ usd: runUsd, tokens: runTokens, minutes }).filter(([, limit]) => limit);
  return flags.map(([measure]) => `--grant-${measure} N`).join(' or ');
}

function afterBreaker(ending: Ending): string {
  const { reason } = ending.proof;
  if (reason === 'daily_ceiling')
    return `Raise it with \`steward govern ceiling\`, or wait for tomorrow. \`${RUN}\` then goes on.`;
  return `To grant more: \`${RUN} ${reason === 'run_budget' ? grantFor(ending) : '--grant-iterations 2'}\`. ${START_OVER}`;
}

function whereItIs(delivery: Ending['delivery'], state: Ending['state'], again: string): string {
  if (delivery?.applied) return `${state?.from.branch ?? 'Your checkout'} has it now. Nothing was pushed.${again}`;
  const why = delivery?.hindrance ? `It was not applied: ${delivery.hindrance}. ` : '';
  return `${why}To take it: \`git merge ${state?.branch}\`.`;
}

function afterAcceptance({ proof, delivery, state, repeated }: Ending): string {
  const again = repeated ? ` ${START_OVER}` : '';
  if (proof.candidate === state?.from.commit) return `${NOTHING_MADE}${again}`;
  const where = whereItIs(delivery, state, again);
  return proof.candidate === proof.base ? `${NOTHING_MADE} The commit holds only your contract. ${where}` : where;
}

function duringPause({ proof: { base, candidate, approvedBy } }: Ending): string {
  if (approvedBy) return `\`${RUN}\` goes on with the next iteration.`;
  return `Read \`git diff ${short(base)} ${short(candidate ?? base)}\`, then run \`steward govern ack approve\` or \`steward govern ack reject\`.`;
}

const NEXT_STEPS: Record<StopProof['outcome'], (ending: Ending) => string | null> = {
  proven: afterAcceptance,
  unverified: afterAcceptance,
  awaiting_ack: duringPause,
  breaker: afterBreaker,
  unchanged: () => START_OVER,
  rejected: () => START_OVER,
  violation: () => START_OVER,
  refused: ({ state }) => state && START_OVER,
  stopped: () => `\`${RUN}\` resumes it.`,
  error: () =>
    `Put that right, and \`${RUN}\` resumes it. If you change the contract, repeat your whole command: that begins a new run.`,
};

export function describeEnding(ending: Ending): string {
  const { proof, proofFile, state, worktree, delivery, repeated } = ending;
  const isGoingOn = proof.outcome === 'awaiting_ack' && proof.approvedBy;
  const heading = isGoingOn
    ? 'Approved.'
    : `${OUTCOME_WORDS[proof.outcome]}${repeated ? ' (as before)' : ''}. ${describeStop(proof)}`;
  const facts = state && {
    Commit: proof.candidate && short(proof.candidate),
    Branch: delivery?.applied ? null : state.branch,
    Files: worktree,
    Took: `${describeIterations(proof.iterations)} · ${describeSpan(state.workedMs)}`,
    Cost: describeRunCost(proof.cost).replace('Cost unknown', 'unknown'),
    'Tests edited': proof.editedTests.join(', '),
    'Approved by': proof.approvedBy,
    Proof: proofFile && relative(process.cwd(), proofFile),
  };
  return paragraphs(heading, facts && indent(fields(facts)), NEXT_STEPS[proof.outcome](ending));
}
