/** The line that Activity has for each change to a task. */
import { describeMove } from './moving.ts';
import { describeChecked, finishOf } from './proof-wording.ts';
import { describeReport, findingsOf, proseOf } from './standing/procedure-run.ts';
import { lastRound, type Task, type TaskChange } from './task.ts';
import { AGENT_WORDS, FAILURE_WORDS, gistOf } from './wording.ts';

function describeStart(task: Task): string {
  const round = lastRound(task);
  const who = round?.request.cause === 'fallback' ? ` with ${AGENT_WORDS[round.agent]}` : '';
  return `Round ${task.rounds.length} started${who}`;
}

function describeFinish(task: Task): string {
  const publication = lastRound(task)?.candidate?.publication;
  if (publication === 'unchanged') return 'Finished with no changes';
  const where = publication === 'pushed' ? 'pushed' : 'left on the local branch';
  return `Finished, ${finishOf(task) === 'proven' ? 'proven' : 'unverified'} · ${where} ${task.branch}`;
}

function describeSendingBack({ loop }: Task): string {
  if (!loop?.last) return 'Sent back to the agent';
  const { last, iterations, limits } = loop;
  return `Iteration ${iterations.length} of ${limits.iterations}: ${describeChecked(last)} · sent back to the agent`;
}

function describeLanding({ base, landing, closed }: Task): string {
  const commit = landing ? ` as ${landing.commit.slice(0, 7)}` : '';
  return withNote(`Proven, and landed on ${base?.branch ?? 'its base'}${commit}`, closed?.note);
}

function describeFailure(task: Task): string {
  const failure = lastRound(task)?.ending?.failure;
  return failure ? `Blocked: ${FAILURE_WORDS[failure.cause]} · ${failure.detail}` : 'Blocked';
}

const withNote = (words: string, note: string | null | undefined): string =>
  note ? `${words} · ${gistOf(note)}` : words;

const CHANGE_WORDS: Record<TaskChange['kind'], (task: Task) => string | null> = {
  admitted: () => 'Queued to run',
  proposed: () => 'Proposed',
  confirmed: () => 'Confirmed, and queued to run',
  rejected: ({ closed }) => withNote('Rejected', closed?.note),
  note_added: ({ notes }) => withNote('Added a note', notes.at(-1)?.text),
  adopted: () => 'Adopted a session that was started by hand',
  continued: () => 'Told to continue',
  edited: () => 'Edited',
  round_started: describeStart,
  asked: () => 'The agent asked a question',
  answered: ({ change }) => (change.by ? 'Answered' : 'Answered in the terminal'),
  sent_back: describeSendingBack,
  conflicted: ({ base }) => `It conflicts with ${base?.branch ?? 'its base'} · sent back to the agent`,
  ack_requested: ({ loop }) => `Waiting for approval · ${describeChecked(loop?.last ?? null)}`,
  approved: ({ loop }) => (loop?.approval ? `Approved tree ${loop.approval.tree.slice(0, 7)}` : 'Approved'),
  work_rejected: ({ notes, change }) => withNote('Rejected', notes.findLast(({ at }) => at === change.at)?.text),
  granted: () => 'Granted more, and queued to run',
  finished: describeFinish,
  stopped: (task) => (lastRound(task)?.slotId ? 'Released, and left running' : 'Stopped'),
  exited: () => 'The agent was exited in its terminal',
  failed: describeFailure,
  retried: ({ notes, change }) => withNote('Queued to retry', notes.findLast(({ at }) => at === change.at)?.text),
  fell_back: (task) => `${lastRound(task)?.ending?.failure?.detail} · going to the next provider`,
  feedback: () => 'Sent back with feedback',
  issue_linked: ({ forge }) => `Linked to issue #${forge.issue?.number}`,
  issue_unlinked: () => 'Unlinked from its issue',
  issue_created: ({ forge }) => `Issue #${forge.issue?.number} created`,
  issue_skipped: () => 'No issue was created, because the repository has issues switched off',
  pull_request_opened: ({ forge }) => `Pull request #${forge.pullRequest?.number} is open`,
  pull_request_closed: ({ forge }) => `Pull request #${forge.pullRequest?.number} was closed without merging`,
  merged: ({ base, forge: { pullRequest } }) =>
    `Merged into ${(pullRequest?.state === 'merged' ? pullRequest.base : base?.branch) ?? 'its base'}`,
  landed: describeLanding,
  reported: (task) => withNote(describeReport(task), proseOf(findingsOf(task) ?? '')),
  went_live: ({ liveOn }) => `Live on ${liveOn?.at(-1)}`,
  marked_done: () => 'Marked done',
  cancelled: ({ closed }) => withNote('Cancelled', closed?.note),
  worktree_kept: (task) => `Worktree kept, because it holds the only copy of some work: ${task.worktree.path}`,
  brief_revised: () => 'The agent revised the brief',
  moved: describeMove,
  moved_away: describeMove,
  worktree_removed: () => 'Worktree removed',
  noted: () => null,
};

/** The line in Activity for a task's latest change, or null when it is no news. */
export const describeChange = (task: Task): string | null => CHANGE_WORDS[task.change.kind](task);
