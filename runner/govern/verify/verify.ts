/** One candidate, from violations through gates to reviews. Each stage runs only if the one before found nothing. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GOVERN_LIMITS, type Iteration, judgesIn, type Verdict, type Verification } from '@steward/core';
import type { Git } from '../../host/git.ts';
import { messageOf } from '../../host/problem.ts';
import { blameCandidate } from './base.ts';
import { treeOf } from './changes.ts';
import { CleanCheckout } from './clean-checkout.ts';
import { sha256Of } from './digest.ts';
import { editedTestsIn } from './edited-tests.ts';
import { runGates, withoutSetup } from './gates.ts';
import { setupOf, type VerifyJob } from './job.ts';
import { settle, type Tampering } from './modules/tampering.ts';
import { inspect, named, violationsOf } from './violations.ts';
import { listed, shortened } from './words.ts';

type Findings = Partial<Pick<Verification, 'violations' | 'gates' | 'verdicts'>>;

async function askReviews(job: VerifyJob, checkout: CleanCheckout): Promise<Verdict[]> {
  const { base, candidate, askReview } = job;
  if (!askReview) return [];
  const verdicts: Verdict[] = [];
  checkout.removeCopiedFiles();
  for (const review of judgesIn(job.pinned.contract)) {
    const { name, agent } = review;
    const broken = (reason: string): Verdict => ({
      name,
      agent,
      status: 'broken',
      reason: shortened(reason, GOVERN_LIMITS.verdictChars),
    });
    job.onStep?.(`Asking ${agent} for review ${name}`);
    const verdict = await askReview(review, { checkout: checkout.folder, base, candidate }).catch((error: unknown) =>
      broken(messageOf(error)),
    );
    job.signal.throwIfAborted();
    const changed = await checkout.restore();
    const isVoid = changed.length > 0 && verdict.status === 'approved';
    verdicts.push(isVoid ? broken(`It changed what it was to read: ${listed(changed)}.`) : verdict);
  }
  return verdicts;
}

async function examine(job: VerifyJob, checkout: CleanCheckout, tampering: Tampering): Promise<Findings> {
  const { contract } = job.pinned;
  const broken = await checkout.setUp();
  if (broken) return { gates: withoutSetup(job, contract.gates, broken) };
  const tampered = await settle(tampering, setupOf(job).length > 0 ? checkout.folder : null);
  if (tampered.length > 0) return { violations: violationsOf(contract, [], tampered) };
  const gates = await runGates(job, checkout, contract.gates);
  const isGreen = gates.length > 0 && gates.every(({ status }) => status === 'passed');
  return { gates, verdicts: isGreen ? await askReviews(job, checkout) : [] };
}

/** Rejects when the signal is aborted, once everything that it started has ended. */
export async function verifyCandidate(job: VerifyJob): Promise<Verification> {
  const { git, base, candidate, pinned } = job;
  job.signal.throwIfAborted();
  const worktree = job.worktree && existsSync(join(job.worktree, '.git')) ? job.worktree : null;
  const [tree, { changes, violations, tampering }] = await Promise.all([
    treeOf(git, candidate),
    inspect(job, worktree, candidate),
  ]);
  const editedTests = named(await editedTestsIn(job, changes, pinned.contract.gates));
  const seen: Verification = { base, candidate, tree, violations, gates: [], verdicts: [], editedTests };
  const nothingToRun = pinned.contract.gates.length === 0 && tampering.doubtful.length === 0;
  if (violations.length > 0 || nothingToRun) return seen;

  const found = await CleanCheckout.use(job, 'candidate', candidate, (checkout) => examine(job, checkout, tampering));
  const { gates = [] } = found;
  return { ...seen, ...found, gates: changes.length > 0 ? await blameCandidate(job, gates) : gates };
}

export async function iterationOf(git: Git, { base, tree, gates }: Verification): Promise<Iteration> {
  const endings = gates.map(({ name, status, exitCode }) => [name, status, exitCode]);
  return { fingerprint: sha256Of(JSON.stringify([tree, endings])), changedNothing: tree === (await treeOf(git, base)) };
}
