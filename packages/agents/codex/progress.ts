import { createHash } from 'node:crypto';
import type { Capture, Progress } from '@steward/core';
import { closesWithQuestion } from '../question.ts';
import { type Block, type Layout, layoutOf, TURN_SUMMARY } from './layout.ts';
import { type Event, eventsIn, lastOf, standingOf, threadStatus } from './records.ts';

/** Only the end counts, because a status line or a draft that grows pushes the top rows off the screen. */
const FINGERPRINT_CHARS = 300;
const TRIMMING = /^ {2}(?:└ Tip:|\d+ background terminals? running)|^ {8,}⚠/;

/** A block without its mark, which may blink, and without what the CLI hangs under it. */
function wordsOf({ rows }: Block): string {
  const end = rows.findIndex((row, index) => index > 0 && (TRIMMING.test(row) || TURN_SUMMARY.test(row)));
  return (end < 0 ? rows : rows.slice(0, end)).join('\n').slice(1);
}

function fingerprintOf({ blocks, panel }: Layout): string {
  const texts = [...blocks.filter(({ kind }) => kind !== 'status').map(wordsOf), ...panel];
  const tail = texts.join('').replace(/\s/g, '').slice(-FINGERPRINT_CHARS);
  return createHash('sha256').update(tail).digest('hex').slice(0, 16);
}

/** Codex also has a tool that shows a question, marked `?`, and lets the turn go on. */
function endsWithQuestion({ turn, composer }: Layout, standing: Event | undefined): boolean {
  const last = turn.at(-1);
  const endedWell = standing ? standing.kind === 'answered' : composer !== null && last?.kind === 'reply';
  if (!endedWell) return false;
  if (turn.some(({ kind }) => kind === 'question')) return true;
  return closesWithQuestion(standing || !last ? (standing?.last_agent_message ?? '') : wordsOf(last));
}

export function progress(capture: Capture): Progress {
  const events = eventsIn(capture.records);
  const layout = layoutOf(capture);
  const standing = standingOf(events);
  const { sessionId = null, exited = false } = threadStatus.safeParse(capture.status).data ?? {};
  return {
    sessionId,
    promptedAt: lastOf(events, 'prompted')?.at ?? null,
    movedAt: lastOf(events, 'moved')?.at ?? null,
    turnEndedAt: lastOf(events, 'answered', 'failed', 'interrupted')?.at ?? null,
    interrupted: lastOf(events, 'interrupted', 'prompted')?.kind === 'interrupted',
    exited,
    endsWithQuestion: endsWithQuestion(layout, standing),
    fingerprint: fingerprintOf(layout),
  };
}
