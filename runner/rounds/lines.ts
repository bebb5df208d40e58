/** Everything that Steward says to an agent. A pasted line is one short line, and starts with a plain word. */

import {
  type Instant,
  isAfter,
  isReadOnly,
  lastRound,
  type Note,
  type Round,
  type Task,
  unheardNotes,
} from '@steward/core';
import { storySoFar } from '../moving/story.ts';
import { describeInputs, READ_ONLY_RULES, REVIEW_RULES } from '../procedures/telling.ts';

/** Longer text goes in a file: a CLI folds a long paste away, where it cannot be checked before Enter. */
const PASTED_TEXT_CHARS = 400;
/** An argument may be 128 KB at most. */
const PROMPT_CHARS = 24_000;
const NAMED_COMMITS = 12;

export const NUDGE = 'Your last request failed with a temporary API error. Continue from where you stopped.';
export const LIMIT_IS_OVER = 'Your usage limit has reset. Continue from where you stopped.';
export const CONTINUE = 'Continue from where you stopped.';
export const RESUMED = 'Your session was ended by accident and has been resumed. Continue from where you stopped.';

/** A line for the agent, and the file in the round's folder that it names, if any. */
export type Message = { line: string; file: { path: string; content: string } | null };

const inOwnWorktree = (task: Task): string[] => [
  `You are working unattended, in a git worktree of your own, on the branch ${task.branch}.`,
  'When the work is complete, commit it and call the steward `finish` tool with a short summary. Steward pushes the branch.',
];

const IN_A_PERSONS_FOLDER = [
  'You are working unattended, in the same folder as before.',
  'When the work is complete, call the steward `finish` tool with a short summary. Steward pushes nothing from here.',
];

const MAY_ASK =
  'If you need a decision from a person, call the steward `ask` tool and end your turn. The answer comes as your next message.';

function howToWork(task: Task): string[] {
  if (task.procedure?.review) return REVIEW_RULES;
  if (isReadOnly(task)) return [...READ_ONLY_RULES, MAY_ASK];
  return [...(task.worktree.state === 'adopted' ? IN_A_PERSONS_FOLDER : inOwnWorktree(task)), MAY_ASK];
}

const groundRules = (task: Task): string =>
  [...howToWork(task), 'If one of those tools cannot be reached, wait a minute and call it again.'].join('\n');

function whatEndedIt({ proof }: Task, { ending }: Round): string {
  const failure = ending?.failure;
  if (failure?.cause === 'push_failed') return ` Its push failed: ${failure.detail}`;
  if (failure?.cause === 'violation') return ` ${failure.detail} Undo that first.`;
  if (failure?.cause === 'breaker') return ` ${failure.detail} A person has let it go on.`;
  return proof?.outcome === 'rejected' ? ' A person rejected the work.' : '';
}

/** Feedback that went with a round which never got as far as a session is still to be heard. */
function whyAgain(task: Task, round: Round): string | null {
  const earlier = task.rounds.findLast(({ number, sessionId }) => number < round.number && sessionId !== null);
  const feedback = task.rounds
    .slice(earlier?.number ?? 0)
    .flatMap(({ request: { by, feedback } }) => (feedback ? `Feedback on your work, from ${by}:\n\n${feedback}` : []));
  const isViolation = earlier?.ending?.failure?.cause === 'violation';
  const before = round.request.cause === 'fallback' ? undefined : (earlier ?? task.rounds.at(-2));
  const cutShort =
    before &&
    `An earlier go at this task was cut short.${whatEndedIt(task, before)} Look at what is done, and carry on.`;
  return [(feedback.length === 0 || isViolation) && cutShort, ...feedback].filter(Boolean).join('\n\n');
}

/** An answer that never reached the agent, in the last round that got as far as a session. */
function owedAnswer(task: Task, round: Round): string | null {
  const earlier = task.rounds.findLast(({ number, sessionId }) => number < round.number && sessionId !== null);
  const question = earlier?.owed === 'answer' ? earlier.questions.at(-1) : undefined;
  return question ? `You asked:\n\n${question.text}\n\nThe answer is:\n\n${question.answer?.text}` : null;
}

export const quoteNotes = (notes: Note[]): string =>
  notes.map(({ by, text }) => `A note from ${by}:\n\n${text}`).join('\n\n');

/** A resumed conversation hears the brief again, since a person may have edited it. */
export function opening(task: Task, round: Round, folder: string, terms = ''): Message {
  // An adopted card's title is only the name of a tmux session.
  const wasGivenByHand = task.worktree.state === 'adopted' && !task.brief.trim();
  const card = wasGivenByHand ? null : `Your task: ${task.title}\n\n${task.brief}`.trim();
  const revision =
    task.agentBrief &&
    `The brief as the agent has revised it since. Where the two differ, the one above decides:\n\n${task.agentBrief.text}`;
  const parts = [
    whyAgain(task, round),
    owedAnswer(task, round),
    card,
    revision,
    task.procedure && describeInputs(task.procedure),
    storySoFar(task),
    quoteNotes(task.notes),
    terms,
    groundRules(task),
  ];
  const prompt = parts.filter(Boolean).join('\n\n');
  if (prompt.length <= PROMPT_CHARS) return { line: prompt, file: null };
  const path = `${folder}/task.md`;
  return {
    line: `Your task: ${task.title}\n\nRead ${path} in full, and do what it says.`,
    file: { path, content: prompt },
  };
}

/** An `@` opens the CLI's file picker, which would take the Enter. */
const canBePasted = (text: string): boolean => text.length <= PASTED_TEXT_CHARS && !/[@\p{C}\p{Zl}\p{Zp}]/u.test(text);

/** If the conversation went on before the answer could be given, it must not pass for the answer to something newer. */
function answerMessage(round: Round, folder: string, promptedAt: Instant | null): Message {
  const answer = round.questions.at(-1)?.answer;
  const text = answer?.text?.trim() ?? '';
  const isLate = isAfter(promptedAt, answer?.at ?? 0);
  const lead = isLate
    ? 'The answer to your earlier question, and to none that you asked since, is'
    : 'The answer to your question is';
  if (canBePasted(text)) return { line: `${lead}: "${text}"`, file: null };
  const path = `${folder}/answer-${round.questions.length}.md`;
  return { line: `${lead} in ${path}. Read it, then continue.`, file: { path, content: text } };
}

export function notesMessage(task: Task, folder: string): Message | null {
  const notes = unheardNotes(task);
  const [first, second] = notes;
  if (!first) return null;
  const line = `A note from ${first.by}: "${first.text.trim()}"`;
  if (!second && canBePasted(line)) return { line, file: null };
  const path = `${folder}/notes-${task.notes.length}.md`;
  return { line: `A note for you is in ${path}. Read it, then continue.`, file: { path, content: quoteNotes(notes) } };
}

export function rewriteInstruction(commits: string[], then: string): string {
  const named = commits.slice(0, NAMED_COMMITS).map((commit) => commit.slice(0, 10));
  const more = commits.length > named.length ? ', and others' : '';
  return `Steward held the push, because these commits carry Claude attribution: ${named.join(', ')}${more}. Rewrite them without it (message and author), then ${then}.`;
}

/** Why the work came back after the newest iteration. */
export const setbackFile = ({ loop }: Task, folder: string): string =>
  `${folder}/iteration-${loop?.iterations.length ?? 0}.md`;

const SETBACKS = { repair: 'Your work did not pass its checks', conflict: 'Your work conflicts with its base branch' };

export function owedMessage(task: Task, folder: string, promptedAt: Instant | null): Message | null {
  const round = lastRound(task);
  if (round?.owed === 'answer') return answerMessage(round, folder, promptedAt);
  if (round?.owed === 'continue') return { line: CONTINUE, file: null };
  if (round?.owed === 'repair' || round?.owed === 'conflict') {
    const line = `${SETBACKS[round.owed]}. Read ${setbackFile(task, folder)}, put it right, commit, and call finish again.`;
    return { line, file: null };
  }
  if (round?.owed !== 'rewrite' || !round.attribution) return null;
  return { line: rewriteInstruction(round.attribution.commits, 'call finish again'), file: null };
}
