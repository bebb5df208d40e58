/** The actions that press keys. Each has been recorded before it gets here, and reports whether it took. */
import { setTimeout as sleep } from 'node:timers/promises';
import { CONFIRM_MS } from '@steward/core';
import type { Pane } from '../host/tmux.ts';
import { closeDialog, typeLine } from '../rounds/keys.ts';
import { NUDGE } from '../rounds/lines.ts';
import type { Look, Session } from '../rounds/session.ts';

const LOOK_AGAIN_MS = 100;

async function comesTrue(session: Session, pane: Pane, effect: (look: Look) => boolean): Promise<boolean> {
  for (const deadline = Date.now() + CONFIRM_MS; Date.now() < deadline; await sleep(LOOK_AGAIN_MS)) {
    const look = await session.look(pane);
    if (!look || look.pane?.dead || !session.isLive) return false;
    if (effect(look)) return true;
  }
  return false;
}

export async function nudge(session: Session, pane: Pane, before: Look): Promise<boolean> {
  const isRetryable = ({ reading }: Look): boolean => reading.state === 'api_error' && reading.retryable;
  if ((await typeLine(session, pane, NUDGE, isRetryable)) !== 'submitted') return false;
  const tookIt = ({ reading, progress }: Look): boolean =>
    reading.state === 'working' || progress.promptedAt !== before.progress.promptedAt;
  return comesTrue(session, pane, tookIt);
}

export async function dismiss(session: Session, pane: Pane, before: Look): Promise<boolean> {
  if (!(await closeDialog(session, pane))) return false;
  return comesTrue(session, pane, ({ reading }) => reading.rule !== before.reading.rule);
}
