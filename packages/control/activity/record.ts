import type { Instant } from '@steward/core';
import type { ActivityView } from '@steward/protocol';
import { announce } from '../live/changes.ts';
import type { Store } from '../store.ts';

type Entry = Pick<ActivityView, 'type' | 'event' | 'text'> & {
  projectId: string;
  cardId?: string | null;
  incidentId?: string;
  sessionId?: string | null;
  sessionName?: string | null;
  by?: string | null;
  at?: Instant;
};

export async function recordActivity(tx: Store, { at = Date.now(), ...entry }: Entry): Promise<void> {
  await tx.activity.createMany({ data: { ...entry, at: new Date(at), recordedAt: new Date() } });
}

export async function recordProjectActivity(
  tx: Store,
  projectId: string,
  event: 'added' | 'settings' | 'members',
  text: string,
  by: string,
): Promise<void> {
  await recordActivity(tx, { projectId, type: 'project', event, text, by });
  await announce(tx, { topic: 'project', projectId });
}
