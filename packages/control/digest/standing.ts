/** Where each duty stands, and what it did in the period. */
import type { Period } from '@steward/core';
import type { DigestView } from '@steward/protocol';
import { viewDuties } from '../duties/views.ts';
import type { Store } from '../store.ts';
import type { Watcher } from './watch.ts';

const MOST_DEEDS = 3;

export async function standingIn(
  store: Store,
  projectId: string,
  { from, to }: Period,
  watchers: Watcher[],
): Promise<Pick<DigestView, 'standing'>> {
  // A worker may hold no link at all, so who is in touch is taken from the receipt's own account.
  const has = (runnerId: string): boolean =>
    watchers.some(({ id, silentSince }) => id === runnerId && silentSince === null);
  const duties = await viewDuties(store, { has }, [projectId]);
  if (duties.length === 0) return {};
  const entries = await store.activity.findMany({
    where: { projectId, event: 'duty', recordedAt: { gte: new Date(from), lt: new Date(to) } },
    select: { sessionId: true, text: true },
    orderBy: { id: 'asc' },
  });
  const standing = duties.map(({ id, kind, name, chip, line }) => {
    const deeds = entries.filter(({ sessionId }) => sessionId === id).map(({ text }) => text);
    const did = deeds.slice(-MOST_DEEDS);
    return { dutyId: id, kind, name, chip, line, did, didMore: deeds.length - did.length };
  });
  return { standing };
}
