/** Steward's side of an iteration: a candidate is fixed, checked and judged, and the run goes where that leads. */
import { createHash } from 'node:crypto';
import {
  CONTRACT_FILE,
  GOVERN_LIMITS,
  type Iteration,
  judge,
  type LoopState,
  type StopProof,
  type Verification,
} from '@steward/core';
import { RunnerProblem } from '../../host/problem.ts';
import { grantTrust } from '../../providers/homes.ts';
import { type AttributedCommit, findAttributed } from '../../publish/attributed.ts';
import { askReview } from '../headless/index.ts';
import { iterationOf, repairNote, verifyCandidate, violationsIn } from '../verify/index.ts';
import { breakerOf, meter } from './meter.ts';
import { headOf, preparationOf, presentContract } from './place.ts';
import type { Run } from './run.ts';
import { snapshot } from './worktree.ts';

/** The person's own copy must still be the pinned one, unless they have gone to another branch meanwhile. */
export async function checkContract(run: Run): Promise<StopProof | undefined> {
  const { place, state } = run;
  const present = await presentContract(place).catch((error) => {
    if (error instanceof RunnerProblem) return null;
    throw error;
  });
  if (present?.hash === state.contractHash || (await headOf(place)).branch !== state.from.branch) return undefined;
  return run.stop(
    { outcome: 'violation', reason: 'contract_changed', detail: 'The copy in your checkout changed during the run.' },
    { violations: [{ kind: 'contract_changed', paths: [CONTRACT_FILE] }] },
  );
}

const withIteration = ({ iterations }: LoopState, one: Iteration): Iteration[] =>
  [...iterations, one].slice(-GOVERN_LIMITS.iterations);

function sendBack(run: Run, tree: string, attributed: AttributedCommit[]): StopProof | undefined {
  const listed = attributed
    .slice(0, GOVERN_LIMITS.namedPaths)
    .map(({ commit, line }) => `- ${commit.slice(0, 10)}: ${line}`);
  const fingerprint = createHash('sha256').update(`attributed ${tree}`).digest('hex');
  const change = {
    iterations: withIteration(run.state, { fingerprint, changedNothing: false }),
    owed: `No gate was run, because these commits credit Claude:\n${listed.join('\n')}\n\nRewrite them without that, or undo them with \`git reset --soft ${run.state.base}\`.`,
  };
  const detail = 'A commit carries Claude attribution, so no gate was run.';
  run.tell({ kind: 'note', line: detail });
  const breaker = breakerOf(run, { ...run.state, ...change });
  if (breaker) return run.stop({ ...breaker, detail }, {}, { ...change, resumeAt: 'ready' });
  run.save({ ...change, status: 'ready' });
  return undefined;
}

async function runChecks(run: Run, candidate: string): Promise<Verification> {
  const { place, pinned, folder, signal } = run;
  const { base, worktree, goal } = run.state;
  const { git } = place;
  const { setup, copy } = await preparationOf(place);
  return verifyCandidate({
    ...{ git, base, candidate, pinned, setup, worktree, folder, signal },
    copy: { from: git.folder, files: copy },
    env: run.environmentOf(null),
    onStep: (line) => run.tell({ kind: 'step', line }),
    async askReview(review, where) {
      if (review.agent === 'glm') grantTrust('glm', git.folder, run.environmentOf('glm'));
      const [env, listener] = [run.environmentOf(review.agent), meter(run, review.agent, 'judge')];
      return (await askReview({ ...where, review, goal, git, env, signal, listener })).verdict;
    },
  });
}

/** What cannot be judged counts as no iteration, and is verified again when the run resumes. */
async function decide(run: Run, verification: Verification): Promise<StopProof | undefined> {
  const { contract } = run.pinned;
  const judgement = judge(verification, contract);
  const [violation] = verification.violations;
  if (violation) return run.stop({ outcome: 'violation', reason: violation.kind });
  if (judgement === 'could_not_run') return run.stop({ outcome: 'error', reason: 'gate_could_not_run' });
  if (judgement === 'no_verdict') return run.stop({ outcome: 'error', reason: 'no_verdict' });

  const iteration = await iterationOf(run.place.git, verification);
  const counted = { iterations: withIteration(run.state, iteration), owed: undefined };
  const pause = { outcome: 'awaiting_ack', reason: 'ack_required' } as const;
  if (judgement === 'unverified') {
    return run.stop(
      iteration.changedNothing ? { outcome: 'unchanged', reason: 'no_changes' } : { ...pause, reason: 'no_gates' },
      {},
      counted,
    );
  }
  if (judgement === 'green') {
    return run.stop(contract.ack === 'never' ? { outcome: 'proven', reason: 'gates_passed' } : pause, {}, counted);
  }
  const change = { ...counted, owed: repairNote(verification) };
  if (contract.ack === 'each_iteration' && !breakerOf(run, { ...run.state, ...change }))
    return run.stop(pause, {}, change);
  run.save({ ...change, status: 'ready' });
  return undefined;
}

export async function verify(run: Run): Promise<StopProof | undefined> {
  const { place, pinned, folder, git } = run;
  const { base, worktree } = run.state;
  const { commit, tree } = await snapshot(place, run.state);
  const attributed = await findAttributed(git, [commit, '--not', base]);
  // A violation ends the run whatever else is wrong, and verification finds it before any gate.
  if (attributed.length > 0 && (await violationsIn({ git, base, worktree, pinned, folder })).length === 0) {
    return sendBack(run, tree, attributed);
  }
  const verification = await runChecks(run, commit);
  run.last = verification;
  run.tell({ kind: 'verified', verification });
  return (await checkContract(run)) ?? decide(run, verification);
}
