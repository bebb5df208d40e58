/** The actions that press keys. Each has been recorded before it gets here, and reports whether it took. */
import { setTimeout as sleep } from 'node:timers/promises';
import { CONFIRM_MS, type Occasion } from '@steward/core';
import type { Pane } from '../host/pane.ts';
import { closeDialog, typeLine } from '../rounds/keys.ts';
import { LIMIT_IS_OVER, NUDGE } from '../rounds/lines.ts';
import type { Session } from '../rounds/session.ts';
import type { Look } from './observer.ts';

const LOOK_AGAIN_MS = 100;

async function comesTrue(session: Session, pane: Pane, effect: (look: Look) => boolean): Promise<boolean> {
  for (const deadline = Date.now() + CONFIRM_MS; Date.now() < deadline; await sleep(LOOK_AGAIN_MS)) {
    const look = await session.look(pane);
    if (!look || look.pane?.dead || !session.isLive) return false;
    if (effect(look)) return true;
  }
  return false;
}

export async function nudge(session: Session, pane: Pane, before: Look, occasion: Occasion | null): Promise<boolean> {
  const isUnchanged = ({ reading, progress }: Look): boolean =>
    reading.state === before.reading.state && reading.reason === before.reading.reason && !progress.interrupted;
  if ((await typeLine(session, pane, occasion === 'reset' ? LIMIT_IS_OVER : NUDGE, isUnchanged)) !== 'submitted')
    return false;
  const tookIt = ({ reading, progress }: Look): boolean =>
    reading.state === 'working' ||
    (progress.promptedAt === null
      ? progress.fingerprint !== before.progress.fingerprint
      : progress.promptedAt !== before.progress.promptedAt);
  return comesTrue(session, pane, tookIt);
}

export async function dismiss(session: Session, pane: Pane, before: Look): Promise<boolean> {
  if (!(await closeDialog(session, pane))) return false;
  return comesTrue(session, pane, ({ reading }) => reading.rule !== before.reading.rule);
}
