/** How a piece of news ended, for the message that told it. */
import {
  denialIn,
  describeResolution,
  describeTrouble,
  type Incident,
  isStop,
  openPrompt,
  type Question,
  type Task,
} from '@steward/core';
import { promptKey, questionIn, treeIn } from './concerns.ts';
import type { Story } from './story.ts';
import { incidentIn, type Told } from './wording.ts';

export function questionOf({ cardId, key }: Told, { cards }: Story): Question | undefined {
  const asked = questionIn(key);
  return asked ? cards.get(cardId)?.task?.rounds[asked.round - 1]?.questions[asked.question - 1] : undefined;
}

const CLOSING_WORDS = {
  merged: 'the card was merged',
  landed: 'the card has landed',
  reported: 'the card is done',
  marked_done: 'the card was marked done',
  cancelled: 'the card was cancelled',
  rejected: 'it was rejected',
} as const;

function endingOfPause({ loop, proof, closed }: Task, tree: string): string {
  if (loop?.approval?.tree === tree) return `${loop.approval.by} approved it`;
  if (proof?.outcome === 'rejected' && proof.tree === tree) return 'it was rejected';
  return closed ? CLOSING_WORDS[closed.as] : 'it no longer waits';
}

function endingOfTask(task: Task, key: string): string {
  const { closed, rounds } = task;
  const tree = treeIn(key);
  if (tree) return endingOfPause(task, tree);
  if (key === 'proposed') return closed && rounds.length === 0 ? CLOSING_WORDS[closed.as] : 'it was confirmed';
  const wasLast = key === `failed:${rounds.length}`;
  return closed && wasLast ? CLOSING_WORDS[closed.as] : 'the card was started again';
}

function endingOfStop(task: Task, { round }: Incident): string {
  const request = task.rounds.find(({ number }) => number - 1 === round)?.request ?? task.next;
  return request?.cause === 'grant' ? `${request.by} granted more` : endingOfTask(task, `failed:${round}`);
}

export const describeAnswer = ({ answer, answeredBy }: Told): string =>
  `${answeredBy} ${answer === 'approve' ? 'approved it once' : 'denied it'}`;

function endingOf(concern: Told, story: Story): string {
  const incident = incidentIn(concern);
  const awaitsWord = concern.answer === 'deny' && incident?.status === 'escalated' && denialIn(incident);
  if (awaitsWord) return `${describeAnswer(concern)}; say what to do instead with /task note ${concern.cardId} TEXT`;
  if (concern.answeredBy) return describeAnswer(concern);
  if (openPrompt(incident) && concern.key.startsWith(promptKey(''))) return 'another prompt has taken its place';
  const task = story.cards.get(concern.cardId)?.task;
  if (task && incident?.status === 'resolved' && isStop(incident.kind)) return endingOfStop(task, incident);
  if (incident?.status === 'resolved') return describeResolution(incident);
  if (incident) return incident.status === 'open' ? 'Steward is on it again' : `now ${describeTrouble(incident)}`;
  const question = questionOf(concern, story);
  if (question && !question.answer) return 'the round ended without an answer';
  if (question) return question.answer?.by ? `${question.answer.by} answered it` : 'it was answered in the terminal';
  return task ? endingOfTask(task, concern.key) : 'it no longer applies';
}

/** Trouble that only became another is not called settled. */
export function describeEnding(story: Story): { word: 'Settled' | 'Changed'; how: string } {
  const lasts = story.concerns.some(
    (concern) => concern.answer !== 'approve' && (incidentIn(concern)?.status ?? 'resolved') !== 'resolved',
  );
  const endings = new Set(story.concerns.map((concern) => endingOf(concern, story)));
  return { word: lasts ? 'Changed' : 'Settled', how: [...endings].join('; ') };
}
