/**
 * Where a card stands on the board and what a person may do with it. Nothing here is stored: it follows from the
 * task and its live incident.
 */
import { mayOpenPullRequest } from './forge.ts';
import type { Incident } from './incident.ts';
import { lastRound, liveRound, openPause, statusOf, type Task, type TaskStatus } from './task.ts';

export const COLUMNS = ['backlog', 'working', 'needs_you', 'review', 'done'] as const;
export type Column = (typeof COLUMNS)[number];

const COLUMN_OF: Record<TaskStatus, Column> = {
  draft: 'backlog',
  proposed: 'needs_you',
  queued: 'working',
  running: 'working',
  waiting: 'needs_you',
  blocked: 'needs_you',
  review: 'review',
  done: 'done',
  cancelled: 'done',
};

export function columnOf(task: Task | null, incident: Incident | null): Column {
  const status = statusOf(task);
  return status === 'running' && incident?.status === 'escalated' ? 'needs_you' : COLUMN_OF[status];
}

export const VERBS = [
  'run',
  'edit',
  'answer',
  'feedback',
  'retry',
  'stop',
  'done',
  'cancel',
  'delete',
  'continue',
  'note',
  'confirm',
  'reject',
  'open_pull_request',
  'approve',
  'grant',
] as const;
export type Verb = (typeof VERBS)[number];

const VERBS_FOR: Record<TaskStatus, Verb[]> = {
  draft: ['run', 'edit', 'delete'],
  proposed: ['edit', 'note', 'confirm', 'reject', 'cancel'],
  queued: ['edit', 'note', 'stop', 'cancel'],
  running: ['edit', 'note', 'stop', 'done', 'cancel'],
  waiting: ['edit', 'note', 'answer', 'stop', 'done', 'cancel'],
  blocked: ['edit', 'note', 'feedback', 'retry', 'done', 'cancel'],
  review: ['edit', 'feedback', 'done', 'cancel'],
  done: [],
  cancelled: [],
};

const WHILE_PAUSED: Verb[] = ['edit', 'note', 'approve', 'reject', 'stop', 'done', 'cancel'];
/** Retry and feedback refill nothing, so they would only trip again. */
const AT_A_LIMIT: Verb[] = ['edit', 'note', 'grant', 'done', 'cancel'];

/** The daily ceiling is not the card's to raise, and Retry waits in the queue until it allows. */
const isAtItsLimit = (task: Task): boolean =>
  lastRound(task)?.ending?.failure?.cause === 'breaker' && task.proof?.reason !== 'daily_ceiling';

/**
 * A stuck card takes Retry or feedback, which end its round and start another, unless that round is a person's own
 * session. It can be continued when one more line might be all that it needs.
 */
export function verbsFor(task: Task | null, incident: Incident | null): Verb[] {
  const status = statusOf(task);
  if (task && openPause(task)) return [...WHILE_PAUSED];
  if (task && status === 'blocked' && isAtItsLimit(task)) return [...AT_A_LIMIT];
  const verbs = [...VERBS_FOR[status]];
  if (task && status === 'review' && mayOpenPullRequest(task)) verbs.push('open_pull_request');
  if (!task || status !== 'running' || incident?.status !== 'escalated') return verbs;
  if (['api_error', 'quota', 'silent'].includes(incident.kind)) verbs.push('continue');
  if (!liveRound(task)?.slotId) verbs.push('retry', 'feedback');
  return verbs;
}
