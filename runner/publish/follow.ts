/**
 * Brings a task and its forge in line. It runs beside the task's rounds, so a forge that is down holds none of them up.
 *
 * - What is owed is in the task, and is looked for before it is created, so a lost answer or a restart doubles nothing.
 * - A pull request that a person closed stays closed until a person asks again.
 * - The task is written only when something has changed.
 */
import { isDeepStrictEqual } from 'node:util';
import {
  CHECK_STATES,
  changeTask,
  close,
  descriptionKey,
  excerpt,
  FORGE_LIMITS,
  type ForgeWork,
  forgeUnder,
  isDoneByMerge,
  LIMITS,
  outranMerge,
  owesDescription,
  type PullRequest,
  pushedCandidates,
  type Settings,
  type Task,
  type TaskChange,
} from '@steward/core';
import type { TaskStore } from '../tasks/store.ts';
import type { Forge, FoundPullRequest } from './forge.ts';

type Kind = TaskChange['kind'];

function revise(task: Task, kind: Kind, fields: Partial<ForgeWork>): Task | null {
  const forge = { ...task.forge, ...fields };
  return isDeepStrictEqual(forge, task.forge) ? null : changeTask(task, kind, { at: Date.now(), by: null }, { forge });
}

export const noteProblem = (tasks: TaskStore, id: string, problem: string | null): Promise<unknown> =>
  tasks.update(id, (task) => revise(task, 'noted', { problem: problem && excerpt(problem, LIMITS.detailChars) }));

export const obeySettings = (tasks: TaskStore, id: string, settings: Settings): Promise<unknown> =>
  tasks.update(id, (task) => revise(task, 'noted', forgeUnder(task.forge, settings)));

async function createIssue(tasks: TaskStore, forge: Forge, task: Task): Promise<void> {
  const issue = await forge.ensureIssue(task);
  await tasks.update(task.id, (latest) =>
    latest.forge.owesIssue
      ? revise(latest, issue ? 'issue_created' : 'issue_skipped', { issue, owesIssue: false })
      : null,
  );
}

function newsOf(before: PullRequest | null, { number, state }: FoundPullRequest): Kind {
  if (state === 'merged' || (before?.number === number && before.state === state)) return 'noted';
  return state === 'open' ? 'pull_request_opened' : 'pull_request_closed';
}

/** What is known of an open pull request stays for as long as its head does. */
function withKnownDetails(found: FoundPullRequest, before: PullRequest | null): PullRequest {
  const isOpen = found.state === 'open';
  const known = before?.number === found.number && before.head === found.head ? before : null;
  return {
    ...found,
    conflict: isOpen && (found.conflict ?? known?.conflict ?? false),
    checks: known?.checks ?? [],
    newComments: isOpen && before?.number === found.number ? before.newComments : 0,
  };
}

async function openIfOwed(forge: Forge, task: Task): Promise<FoundPullRequest | null> {
  const found = await forge.findPullRequest(task);
  const owed = task.closed ? null : task.forge.owesPullRequest;
  if (!owed || found?.state === 'open') return found;
  const seen = { ...task, forge: { ...task.forge, pullRequest: found && withKnownDetails(found, null) } };
  if (found && (owed !== 'asked' || (found.state === 'merged' && !outranMerge(seen)))) return found;
  if (found?.state !== 'closed' || !(await forge.reopen(found.number))) await forge.createPullRequest(task);
  return forge.findPullRequest(seen);
}

async function followPullRequest(tasks: TaskStore, forge: Forge, task: Task): Promise<void> {
  const found = await openIfOwed(forge, task);
  if (!found) return;
  const isOpen = found.state === 'open';
  const describes = isOpen && !task.closed && (task.forge.owesPullRequest !== null || owesDescription(task));
  if (describes) await forge.writeDescription(found.number, task);
  const checks = isOpen ? await forge.checks(found.head) : null;
  const comments = isOpen ? await forge.comments(found.number) : [];

  await tasks.update(task.id, (latest) => {
    const { pullRequest: before, sentComments, owesPullRequest } = latest.forge;
    const pullRequest = withKnownDetails(found, before);
    const worstFirst = CHECK_STATES.flatMap((state) => checks?.filter((check) => check.state === state) ?? []);
    return revise(latest, newsOf(before, found), {
      pullRequest: {
        ...pullRequest,
        checks: checks ? worstFirst.slice(0, FORGE_LIMITS.checks) : pullRequest.checks,
        newComments: comments.filter(({ id }) => !sentComments.includes(id)).length,
      },
      // One that came to be owed during this look is left for the next.
      owesPullRequest: owesPullRequest === task.forge.owesPullRequest ? null : owesPullRequest,
      ...(describes && { described: descriptionKey(task) }),
    });
  });
  await tasks.update(task.id, (latest) =>
    isDoneByMerge(latest) ? close(latest, 'merged', { at: Date.now(), by: null }) : null,
  );
}

/** An issue that cannot be created keeps no pull request from opening. `Closes` is added once it exists. */
export async function follow(tasks: TaskStore, forge: Forge, id: string): Promise<void> {
  try {
    const task = tasks.get(id);
    if (task?.forge.owesIssue && !task.closed) await createIssue(tasks, forge, task);
  } finally {
    const task = tasks.get(id);
    if (task && pushedCandidates(task).length > 0) await followPullRequest(tasks, forge, task);
  }
}
