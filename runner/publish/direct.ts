/**
 * Lands a task on its base: look, build, record, prove, record, push, and look again.
 *
 * - The outcome commit is fixed and recorded before the gates run, and that commit is the one that is pushed.
 * - Every pass starts by looking at the remote, so one that follows a crash lands nothing twice.
 * - If the base has moved, it is built and proven again, a few times at most. A conflict goes back to the agent.
 * - The push is recorded before it is made. A Cancel that comes before it starts prevents it. One that comes later cannot
 *   take it back, and the task closes as landed: here, or by `Merges` after a crash.
 * - Tasks of one base land one at a time. One that waits for its agent or for a person gives up its turn.
 */
import { BUILDS_PER_FINISH, buildsUsed, changeTask, type Landing, landingOf, type Task } from '@steward/core';
import type { RunnerProblem } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import { prove, sendBackConflict } from '../proving/index.ts';
import { type Delivery, isCandidateOf, isWanted, Undeliverable } from './delivery.ts';
import { noticeLanding } from './landed.ts';
import { buildOutcome } from './outcome.ts';
import { pushToBase } from './push.ts';

type Attempt = { tip: string; problem: RunnerProblem };

const turns = new Turns();

const latestOf = ({ parts, task }: Delivery): Task => parts.tasks.get(task.id) ?? task;

async function record({ parts, task, candidate }: Delivery, landing: Landing): Promise<boolean> {
  const recorded = await parts.tasks.update(task.id, (latest) =>
    isCandidateOf(latest, candidate) ? changeTask(latest, 'noted', { at: Date.now(), by: null }, { landing }) : null,
  );
  return recorded !== null;
}

/** Null when the round has gone elsewhere. */
async function landingOn(delivery: Delivery, tip: string): Promise<Landing | 'unchanged' | null> {
  const { parts, task, round, candidate, base, repository } = delivery;
  const built = landingOf(latestOf(delivery), candidate);
  // No ref of the checkout names the commit, so git may have pruned it during a long pause.
  if (built?.base === tip && (await repository.git.commitOf(built.commit))) return built;

  const builds = buildsUsed(latestOf(delivery), candidate) + 1;
  if (builds > BUILDS_PER_FINISH) {
    throw new Undeliverable(
      `${base.branch} moved while the gates ran, ${BUILDS_PER_FINISH} times in a row. Retry when it is quieter, or set publish to pull_request.`,
    );
  }
  const outcome = await buildOutcome(delivery, tip);
  if (outcome.made === 'nothing') return 'unchanged';
  await parts.tasks.keepWork(task.id, candidate.commit);
  if (outcome.made === 'conflict') {
    await sendBackConflict(parts, task, round, { base: tip, files: outcome.files });
    return null;
  }
  const { commit, behind } = outcome;
  const from = { finishedAt: candidate.at, work: candidate.commit };
  const landing = { ...from, base: tip, commit, behind, builds, builtAt: Date.now(), pushedAt: null };
  return (await record(delivery, landing)) ? landing : null;
}

async function land(delivery: Delivery, remote: string): Promise<'unchanged' | null> {
  const { parts, task, round, base, repository, signal } = delivery;
  for (let last: Attempt | undefined; ; ) {
    const tip: string = await repository.fetchTip(base.branch);
    if ((await noticeLanding(parts, repository.git, latestOf(delivery), tip)) || !isWanted(delivery)) return null;
    if (last?.tip === tip) throw last.problem;

    const landing = await landingOn(delivery, tip);
    if (landing === null || landing === 'unchanged') return landing;
    await repository.clone?.lend(landing.commit);
    await parts.tasks.keepWork(task.id, landing.commit);
    const cleared = await prove(parts, latestOf(delivery), round, { base: tip, commit: landing.commit }, signal);
    if (!cleared || !(await record(delivery, { ...landing, pushedAt: Date.now() }))) return null;
    const problem = await pushToBase(delivery, remote, cleared, tip);
    if (!problem) return null;
    last = { tip, problem };
  }
}

/** Closes the task itself once it has landed. `unchanged` is work that would add nothing to the base. */
export async function landDirectly(delivery: Delivery, remote: string): Promise<'unchanged' | null> {
  const line = `${await delivery.repository.pushAddress(remote)} ${delivery.base.branch}`;
  return turns.take(line, () => land(delivery, remote), delivery.signal);
}
