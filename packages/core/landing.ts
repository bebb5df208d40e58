/** `publish: direct`: when it takes effect, the commit that it builds, and what is known about its push. */
import { attributionIn } from './attribution.ts';
import { redact } from './redact.ts';
import type { Candidate, Round, Task } from './task.ts';
import { close, ended } from './task-changes.ts';
import { hours, type Instant } from './time.ts';

export const LANDING_TRAILER = 'Steward-Task';
/** How often one finish is built and gated, on a base that keeps moving, before a person is told. */
export const BUILDS_PER_FINISH = 5;
/** A push outlives a runner that is killed, and no push takes this long. */
const PUSH_MAY_ARRIVE_MS = hours(1);

/** A task's outcome commit: all of its work, as one commit on the base as it was last seen. */
export type Landing = {
  /** The `at` and the commit of the candidate that it was built from. */
  finishedAt: Instant;
  work: string;
  /** Its only parent. */
  base: string;
  commit: string;
  /** Whether `base` has commits that the agent's own work lacks. */
  behind: boolean;
  builds: number;
  builtAt: Instant;
  /** Recorded before a push starts. While it is set, only the remote knows whether the task has landed. */
  pushedAt: Instant | null;
};

export const NOT_DIRECT_REASONS = ['not_allowed', 'no_gates', 'no_remote'] as const;
export type NotDirect = (typeof NOT_DIRECT_REASONS)[number];

export const NOT_DIRECT_WORDS: Record<NotDirect, string> = {
  not_allowed: 'It did not land directly, because its checkout in runner.yaml lacks allowDirect: true.',
  no_gates: 'It did not land directly, because that takes a loop-contract.yaml with gates.',
  no_remote: 'It did not land directly, because the repository has no remote and Steward moves no branch of yours.',
};

export const hasGates = ({ loop }: Task): boolean => (loop?.contract.gates.length ?? 0) > 0;

export function whyNotDirect(task: Task, checkout: { allowDirect: boolean; hasRemote: boolean }): NotDirect | null {
  if (!checkout.allowDirect) return 'not_allowed';
  if (!checkout.hasRemote) return 'no_remote';
  return hasGates(task) ? null : 'no_gates';
}

export const landingOf = ({ landing }: Task, candidate: Candidate): Landing | null =>
  landing?.finishedAt === candidate.at ? landing : null;

/** A base that moves while a person reviews is no sign of a race that cannot be won, so an approval starts the count again. */
export function buildsUsed(task: Task, candidate: Candidate): number {
  const landing = landingOf(task, candidate);
  return landing && (task.loop?.approval?.at ?? 0) <= landing.builtAt ? landing.builds : 0;
}

export const isPushInDoubt = ({ landing, closed }: Task): boolean =>
  landing !== null && landing.pushedAt !== null && closed?.as !== 'landed' && closed?.as !== 'merged';

/** For a push that `tip` does not hold. Its lease fails once the base has moved. */
export const mayStillArrive = ({ base, pushedAt }: Landing, tip: string, now: Instant): boolean =>
  pushedAt !== null && tip === base && now < pushedAt + PUSH_MAY_ARRIVE_MS;

function whatCameTooLate({ closed }: Task, landed: Round | undefined): string | null {
  const tooLate = 'but the push had started and could not be taken back.';
  if (closed?.as === 'cancelled') return `${closed.by} cancelled it, ${tooLate}`;
  if (!landed) return `Its agent handed in more, ${tooLate} The rest is in its worktree.`;
  return !closed && landed.ending?.by ? `${landed.ending.by} stopped it, ${tooLate}` : null;
}

/** The base holds the outcome commit. That overrules whatever was decided, or given up on, after its push had started. */
export function land(task: Task & { landing: Landing }, at: Instant): Task | null {
  if (task.closed?.as === 'landed') return null;
  const stamp = { at, by: null };
  const landed = task.rounds.findLast(({ candidate }) => candidate?.commit === task.landing.work);
  const rounds = task.rounds.map((round): Round => {
    if (round !== landed || !round.candidate) return round;
    const candidate: Candidate = { ...round.candidate, publication: 'landed' };
    return { ...round, ...(!round.ending?.by && ended('finished', stamp)), candidate };
  });
  return close({ ...task, rounds }, 'landed', stamp, whatCameTooLate(task, landed));
}

const isOwnTrailer = (line: string): boolean =>
  line.trim().toLowerCase().startsWith(`${LANDING_TRAILER.toLowerCase()}:`);
/** Git reads what follows such a line as a patch or a comment, and would miss the trailer. */
const ENDS_A_MESSAGE = /^(---(\s|$)|# -+ >8 -+)/;

function fitForHistory(text: string): string {
  const lines = redact(text)
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/(?!\t)\p{Cc}/gu, '').trimEnd())
    .filter((line) => attributionIn({ message: line }) === null && !isOwnTrailer(line) && !ENDS_A_MESSAGE.test(line));
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** The title, the agent's summary, its issue and the trailer. Neither text can credit Claude or speak for another task. */
export function outcomeMessage({ id, number, title, forge }: Task, { summary }: Candidate): string {
  const subject = fitForHistory(title) || `Card ${number}`;
  const body = fitForHistory(summary);
  const closes = forge.issue && `Closes #${forge.issue.number}`;
  return `${[subject, body !== subject && body, closes, `${LANDING_TRAILER}: ${id}`].filter(Boolean).join('\n\n')}\n`;
}
