/** A revision's commit message, so that `git log --first-parent` tells a task's story. */
import { describeChange, type Landing, lastRound, type Task, type TaskChange } from '@steward/core';

const SUBJECT_CHARS = 72;

const newNote = (task: Task, before: Task | undefined): string | undefined =>
  task.notes.slice(before?.notes.length).at(-1)?.text;

/** What a person or an agent said with a change. */
const SAID: Partial<Record<TaskChange['kind'], (task: Task, before: Task | undefined) => string | null | undefined>> = {
  admitted: ({ title }) => title,
  proposed: ({ title }) => title,
  note_added: newNote,
  retried: newNote,
  feedback: ({ next }) => next?.feedback,
  asked: (task) => lastRound(task)?.questions.at(-1)?.text,
  answered: (task) => lastRound(task)?.questions.at(-1)?.answer?.text,
  finished: (task) => lastRound(task)?.candidate?.summary,
  reported: (task) => lastRound(task)?.candidate?.summary,
  failed: (task) => lastRound(task)?.ending?.failure?.detail,
  cancelled: ({ closed }) => closed?.note,
  rejected: ({ closed }) => closed?.note,
};

function describeLanding({ commit, base, pushedAt }: Landing, before: Landing | null): string {
  const outcome = `Outcome ${commit.slice(0, 10)}`;
  if (pushedAt !== null) return `${outcome} is about to be pushed`;
  return before?.commit === commit && before.pushedAt
    ? `${outcome} did not arrive`
    : `${outcome} built on ${base.slice(0, 10)}`;
}

function describeBookkeeping(task: Task, before: Task | undefined): string {
  const [round, earlier] = [lastRound(task), before && lastRound(before)];
  if (task.notesHeard !== before?.notesHeard) return 'The agent has the notes';
  if (task.base && !before.base) return `Based on ${task.base.branch} at ${task.base.commit.slice(0, 10)}`;
  if (task.worktree.state !== before.worktree.state) return `Worktree: ${task.worktree.state}`;
  if (round?.candidate && round.candidate.commit !== earlier?.candidate?.commit) {
    return `Candidate ${round.candidate.commit.slice(0, 10)} pinned`;
  }
  if (round && round.phase !== earlier?.phase) return `Round ${round.number} is ${round.phase}`;
  if (round?.sessionId !== earlier?.sessionId) return 'Conversation noted';
  if (earlier?.owed && !round?.owed) return `The agent has been told (${earlier.owed})`;
  if (task.loop && !before.loop) return `Contract ${task.loop.contract.hash.slice(0, 10)} pinned`;
  if (task.landing && task.landing !== before.landing) return describeLanding(task.landing, before.landing);
  if (task.loop?.last && task.loop.last !== before.loop?.last)
    return `Checked ${task.loop.last.candidate.slice(0, 10)}`;
  if (task.landing && task.landing !== before.landing) {
    return `${task.landing.pushedAt ? 'Pushing' : 'Outcome commit'} ${task.landing.commit.slice(0, 10)}`;
  }
  return 'Bookkeeping';
}

export function messageFor(task: Task, before: Task | undefined): string {
  const sentence = describeChange(task) ?? describeBookkeeping(task, before);
  const [first = ''] = sentence.split('\n');
  const letters = [...first];
  const subject = letters.length > SUBJECT_CHARS ? `${letters.slice(0, SUBJECT_CHARS - 1).join('')}…` : first;
  const said = SAID[task.change.kind]?.(task, before)?.trim();
  const body = said && !subject.includes(said) ? said : subject !== sentence && sentence;
  const proof = task.proof && task.proof.at !== before?.proof?.at && task.proof;
  const trailers = [`Change: ${task.change.kind}`, proof && `Proof: ${proof.outcome} (${proof.reason})`];
  return `${[subject, body, trailers.filter(Boolean).join('\n')].filter(Boolean).join('\n\n')}\n`;
}
