import { createHash } from 'node:crypto';
import type { Capture, Progress } from '@steward/core';
import { closesWithQuestion } from '../question.ts';
import { unwrap } from '../screen.ts';
import { eventsOf, newest } from './events.ts';
import { type SessionStatus, sessionStatus } from './formats.ts';
import { type Block, type Layout, layoutOf } from './layout.ts';
import { isRetrying, readScreen } from './screen-rules.ts';
import { turnOf } from './turn.ts';

const DURATION = String.raw`\d+(?:\.\d)?[hms](?: \d+[ms]){0,2}`;
/** What a running tool shows while it has nothing to say. */
const TICKING = new RegExp(
  [
    String.raw`\((?:${DURATION}|timeout ${DURATION}|${DURATION} · timeout ${DURATION})\)`,
    String.raw`(?<=\()${DURATION} ·|· ${DURATION}\b`,
    String.raw`\(ctrl\+b [^)]*\)`,
  ].join('|'),
  'g',
);
/** Only the end counts, because a spinner or a draft that grows pushes the top rows off the screen. */
const FINGERPRINT_CHARS = 300;

const isWaiting = (block: Block): boolean => block.kind === 'status' || isRetrying(block);

function fingerprintOf({ blocks, panel }: Layout): string {
  const head = blocks.findLastIndex(({ kind }) => kind !== 'result');
  const settled = blocks[head]?.kind === 'status' ? blocks.slice(0, head) : blocks;
  const rows = settled.filter((block) => !isWaiting(block)).flatMap((block) => block.rows);
  const text = unwrap([...rows, ...panel])
    .replace(TICKING, '')
    .replaceAll(' ', '');
  return createHash('sha256').update(text.slice(-FINGERPRINT_CHARS)).digest('hex').slice(0, 16);
}

function endsWithQuestion(capture: Capture, layout: Layout, status: SessionStatus | undefined): boolean {
  const now = Date.parse(capture.now);
  const { outcome, reply } = turnOf(capture, status, now);
  if (reply) return closesWithQuestion(reply);
  if (outcome !== 'answered' && outcome !== 'unknown') return false;
  const { state } = readScreen(layout, { now, timeZone: capture.timeZone });
  const last = layout.blocks.findLast(({ kind }) => kind !== 'status');
  // A long reply's glyph has scrolled away.
  const isReply = last?.kind === 'reply' || last?.kind === 'notice' || last === layout.blocks[0];
  return ['idle', 'background'].includes(state) && isReply && closesWithQuestion(last?.rows.join('\n') ?? '');
}

export function progress(capture: Capture): Progress {
  const layout = layoutOf(capture);
  const events = eventsOf(capture);
  const status = sessionStatus.safeParse(capture.status).data;
  const lastPresence = newest(events, 'exited', 'started', 'prompted');
  return {
    sessionId: status?.sessionId ?? events.findLast((event) => event.sessionId)?.sessionId ?? null,
    promptedAt: newest(events, 'prompted')?.at ?? null,
    movedAt: newest(events, 'moved', 'subagent_moved', 'scheduled', 'answered', 'stopped')?.at ?? null,
    turnEndedAt: newest(events, 'answered', 'stopped', 'summed_up', 'failed', 'interrupted')?.at ?? null,
    interrupted: newest(events, 'interrupted', 'prompted')?.kind === 'interrupted',
    exited: lastPresence?.kind === 'exited' && lastPresence.at >= (status?.startedAt ?? 0),
    endsWithQuestion: endsWithQuestion(capture, layout, status),
    fingerprint: fingerprintOf(layout),
  };
}
