/** A task's issue and pull request on the forge that hosts its repository, and what is still to be done about them. */
import type { Settings } from './settings.ts';
import type { Candidate, Task } from './task.ts';
import { hours, type Instant, minutes, seconds } from './time.ts';

export const FORGE_LIMITS = { checks: 100, sentComments: 1500, referenceChars: 300 } as const;

export type Issue = { number: number; title: string; url: string };

/** Worst first. `unknown` stands for checks that the token may not read. */
export const CHECK_STATES = ['failed', 'running', 'unknown', 'passed', 'skipped'] as const;
export type PullRequestCheck = { name: string; state: (typeof CHECK_STATES)[number]; url: string | null };

export const PULL_REQUEST_STATES = ['open', 'merged', 'closed'] as const;
export type PullRequest = {
  number: number;
  url: string;
  state: (typeof PULL_REQUEST_STATES)[number];
  head: string;
  base: string;
  /** Only a pull request against the default branch closes its issue. */
  againstDefault: boolean;
  mergedAt: Instant | null;
  conflict: boolean;
  checks: PullRequestCheck[];
  /** Review comments that the agent has not been sent. */
  newComments: number;
};

export type ForgeWork = {
  issue: Issue | null;
  /** An issue is yet to be created. */
  owesIssue: boolean;
  pullRequest: PullRequest | null;
  /** A pull request is yet to be opened: because a round finished, or because a person asked. */
  owesPullRequest: 'finished' | 'asked' | null;
  /** The `descriptionKey` of what Steward last wrote in it. Null while it has written nothing there. */
  described: string | null;
  sentComments: string[];
  /** Why the last attempt failed. It is tried again. */
  problem: string | null;
};

export const NO_FORGE_WORK: ForgeWork = {
  issue: null,
  owesIssue: false,
  pullRequest: null,
  owesPullRequest: null,
  described: null,
  sentComments: [],
  problem: null,
};

/** The setting counts at Run and at a finish, so that switching it on opens nothing for older work. */
export const forgeAtRun = (forge: ForgeWork, { publish }: Settings): ForgeWork => ({
  ...forge,
  owesIssue: publish === 'pull_request' && !forge.issue,
});

export function forgeAtFinish(forge: ForgeWork, { publication }: Candidate, { publish }: Settings): ForgeWork {
  const owes = publish === 'pull_request' && publication === 'pushed';
  return owes ? { ...forge, owesPullRequest: forge.owesPullRequest ?? 'finished' } : forge;
}

/** Switching it off drops what only the setting asked for. */
export function forgeUnder(forge: ForgeWork, { publish }: Settings): ForgeWork {
  if (publish === 'pull_request') return forge;
  return { ...forge, owesIssue: false, owesPullRequest: forge.owesPullRequest === 'asked' ? 'asked' : null };
}

export const pushedCandidates = ({ rounds }: Task): Candidate[] =>
  rounds.flatMap(({ candidate }) => (candidate?.publication === 'pushed' ? [candidate] : []));

export const descriptionKey = (task: Task): string =>
  `${pushedCandidates(task).length} pushes, issue ${task.forge.issue?.number ?? 'none'}`;

export function owesDescription(task: Task): boolean {
  const { pullRequest, described } = task.forge;
  return pullRequest?.state === 'open' && described !== null && described !== descriptionKey(task);
}

export const owesForge = (task: Task): boolean =>
  !task.closed && (task.forge.owesIssue || task.forge.owesPullRequest !== null || owesDescription(task));

/** Whether a round pushed more after its pull request was merged. That work still needs to land. */
export function outranMerge(task: Task): boolean {
  const { pullRequest } = task.forge;
  const pushed = pushedCandidates(task);
  const latest = pushed.at(-1);
  if (pullRequest?.state !== 'merged' || !latest || latest.commit === pullRequest.head) return false;
  return pushed.some(({ commit }) => commit === pullRequest.head) || latest.at > (pullRequest.mergedAt ?? latest.at);
}

/** A round that is under way, or queued, ends first. */
export const isDoneByMerge = (task: Task): boolean =>
  task.forge.pullRequest?.state === 'merged' &&
  !task.closed &&
  !task.next &&
  task.rounds.at(-1)?.phase === 'ended' &&
  !outranMerge(task);

export function mayOpenPullRequest(task: Task): boolean {
  const { pullRequest, owesPullRequest } = task.forge;
  if (pushedCandidates(task).length === 0 || owesPullRequest) return false;
  return !pullRequest || pullRequest.state === 'closed' || outranMerge(task);
}

/** Whether there is anything for the agent to put right. */
export const hasFindings = (pull: Pick<PullRequest, 'state' | 'conflict' | 'checks' | 'newComments'>): boolean =>
  pull.state === 'open' &&
  (pull.conflict || pull.newComments > 0 || pull.checks.some(({ state }) => state === 'failed'));

const PACES: [youngerThanMs: number, everyMs: number][] = [
  [minutes(5), seconds(5)],
  [hours(1), seconds(30)],
  [hours(24), minutes(2)],
];
const SLOWEST_MS = minutes(10);
const FOLLOWED_AFTER_CLOSING_MS = hours(7 * 24);

/** Pushed work is looked for even where Steward opens nothing, since a person or the agent may have. */
export function isFollowed(task: Task, now: Instant): boolean {
  if (!task.closed) return owesForge(task) || task.forge.problem !== null || pushedCandidates(task).length > 0;
  return task.forge.pullRequest?.state === 'open' && now - task.closed.at < FOLLOWED_AFTER_CLOSING_MS;
}

export type ForgeLook = { at: Instant; failures: number };

/**
 * What is owed is done at once, and after a failure ever more slowly, until a person touches the card. The rest is
 * looked at less often as it ages, and no more than one task a second however many are `followed`.
 */
export function isLookDue(task: Task, last: ForgeLook | undefined, followed: number, now: Instant): boolean {
  if (!last || (task.change.by !== null && task.change.at > last.at)) return true;
  if (last.failures > 0) return now - last.at >= Math.min(seconds(2 ** last.failures), minutes(5));
  if (owesForge(task) || isDoneByMerge(task)) return true;
  const everyMs = PACES.find(([youngerThanMs]) => now - task.change.at < youngerThanMs)?.[1] ?? SLOWEST_MS;
  return now - last.at >= Math.max(everyMs, seconds(followed));
}
