import { clip, fixesIn, LAPSE_CAUSES, type Lapse, lengthOf, type Period, stalledMs, wholeMinutes } from '@steward/core';
import type { DigestView } from '@steward/protocol';
import type { KnownIncident } from '../incidents/views.ts';
import type { Store } from '../store.ts';
import { lapsesOf, type Watcher } from './watch.ts';

type Receipt = DigestView['receipt'];

/** When the slots and runs that these are about ended, by id. */
export async function sessionEndsOf(
  store: Store,
  incidents: KnownIncident[],
): Promise<Map<string | null, number | undefined>> {
  const ids = incidents.flatMap(({ sessionId }) => sessionId ?? []);
  const query = { where: { id: { in: ids } }, select: { id: true, endedAt: true } };
  const sessions = [...(await store.slot.findMany(query)), ...(await store.run.findMany(query))];
  return new Map(sessions.map(({ id, endedAt }) => [id, endedAt?.getTime()]));
}

async function stallsIn(store: Store, window: Period, incidents: KnownIncident[]): Promise<number> {
  const ends = await sessionEndsOf(store, incidents);
  return incidents.reduce((sum, one) => sum + stalledMs(one.incident, ends.get(one.sessionId) ?? null, window), 0);
}

export async function receiptFor(
  store: Store,
  window: Period,
  incidents: KnownIncident[],
  watchers: Watcher[],
): Promise<Receipt> {
  const known: Lapse[] = [];
  const unwatched: Receipt['unwatched'] = [];
  for (const watcher of watchers) {
    const lapses = clip(await lapsesOf(store, watcher, window), window);
    known.push(...lapses.filter(({ cause }) => cause !== 'unreported'));
    for (const cause of LAPSE_CAUSES) {
      const ms = lengthOf(lapses.filter((lapse) => lapse.cause === cause));
      if (ms > 0) unwatched.push({ runner: watcher.name, cause, minutes: wholeMinutes(ms) });
    }
  }
  return {
    fixes: incidents.reduce((sum, { incident }) => sum + fixesIn(incident, window), 0),
    stalledMinutes: wholeMinutes(await stallsIn(store, window, incidents)),
    unwatchedMinutes: wholeMinutes(lengthOf(known)),
    unwatched,
  };
}
