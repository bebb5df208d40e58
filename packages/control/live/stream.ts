import { setTimeout as sleep } from 'node:timers/promises';
import { seconds } from '@steward/core';
import type { LiveEvent } from '@steward/protocol';
import { type Caller, isStillSignedIn } from '../access/caller.ts';
import { membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import type { Change } from './changes.ts';

const PING_MS = seconds(15);
/** Each batch costs a query, and a browser fetches no more often than this anyway. */
const BATCH_GAP_MS = 100;

/** Nearly all that a busy Steward announces. A change of membership always comes with something else. */
const isRoutine = ({ topic, userId }: Change): boolean => (topic === 'tasks' || topic === 'spend') && !userId;

/** Membership and the credential are checked again as it goes, since either can end while the stream is open. */
export async function* streamChanges(
  control: Control,
  caller: Caller,
  signal?: AbortSignal,
): AsyncGenerator<LiveEvent> {
  const watch = control.changes.watch(({ userId }) => !userId || userId === caller.id, signal);
  try {
    yield { topic: 'hello', projectId: null };
    // Other projects' changes wake the loop too, and must not put the ping off.
    let pingAt = Date.now() + PING_MS;
    let mine: Set<string> | null = null;
    while (!signal?.aborted) {
      const changes = await watch.next(pingAt - Date.now());
      const gapEndsAt = performance.now() + BATCH_GAP_MS;
      if (signal?.aborted || !(await isStillSignedIn(control, caller))) return;
      if (!mine || Date.now() >= pingAt || !changes.every(isRoutine)) {
        mine = new Set((await membershipsOf(control.prisma, caller)).map(({ id }) => id));
      }
      for (const { topic, projectId } of changes) {
        if (projectId === null || mine.has(projectId)) yield { topic, projectId };
      }
      if (Date.now() >= pingAt) {
        pingAt = Date.now() + PING_MS;
        yield { topic: 'ping', projectId: null };
      }
      await sleep(Math.max(gapEndsAt - performance.now(), 0));
    }
  } finally {
    watch.end();
  }
}
