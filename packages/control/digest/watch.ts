/** What is known of when each runner was watching: the lapses that it reported, and when it was last in touch. */
import { type Instant, type Lapse, type Period, SILENT_MS, seconds } from '@steward/core';
import { lapseRecord } from '@steward/protocol';
import type { Control } from '../control.ts';
import type { RunnerRef } from '../link/runners.ts';
import { iso, type Store } from '../store.ts';

const NOTE_CONTACT_EVERY_MS = seconds(20);
/** A server that died could not say that its sockets had closed. */
const CONTACT_LASTS_MS = seconds(60);

type Links = Pick<Control, 'links'>;
/** `silentSince` is null while it is connected, to this process or another. */
export type Watcher = RunnerRef & { silentSince: Instant | null };

export async function applyLapses(tx: Store, runnerId: string, lapses: Lapse[]): Promise<void> {
  for (const { cause, from, to } of lapses) {
    const key = { runnerId, cause, from: new Date(from) };
    const end = { to: new Date(to) };
    await tx.lapse.upsert({ where: { runnerId_cause_from: key }, create: { ...key, ...end }, update: end });
  }
}

/**
 * Cheap to call often: it writes only a change, or about twice a minute. An open socket says nothing of a runner that is
 * frozen, so what counts is `heardAt`, when the last message or pong came.
 */
export async function noteContact(store: Store, runnerId: string, open: boolean, heardAt: Instant): Promise<void> {
  const known = await store.contact.findUnique({ where: { runnerId } });
  const gapMs = Math.abs(heardAt - (known?.at.getTime() ?? 0));
  if (open && known?.open && gapMs < NOTE_CONTACT_EVERY_MS) return;
  const at = new Date(heardAt);
  const contact = { at, open, since: gapMs >= SILENT_MS ? at : undefined };
  await store.contact.upsert({ where: { runnerId }, create: { runnerId, ...contact }, update: contact });
}

export async function watchersOf(store: Store, { links }: Links, projectIds: string[]): Promise<Watcher[]> {
  const runners = await store.runner.findMany({
    where: {
      checkouts: { some: { projectId: { in: projectIds } } },
      // A revoked runner is missed only while work is left on it.
      OR: [
        { revokedAt: null },
        { cards: { some: { projectId: { in: projectIds }, status: { in: ['queued', 'running', 'waiting'] } } } },
      ],
    },
    orderBy: { name: 'asc' },
  });
  const contacts = await store.contact.findMany({ where: { runnerId: { in: runners.map(({ id }) => id) } } });
  return runners.map(({ id, name, createdAt }) => {
    const contact = contacts.find(({ runnerId }) => runnerId === id);
    const heardAt = (contact?.at ?? createdAt).getTime();
    const isConnected = links.has(id) || (contact?.open === true && Date.now() - heardAt < CONTACT_LASTS_MS);
    return { id, name, silentSince: isConnected ? null : heardAt };
  });
}

/** Those that touch the window. They may reach beyond it. */
export async function lapsesOf(store: Store, { id, silentSince }: Watcher, window: Period): Promise<Lapse[]> {
  const rows = await store.lapse.findMany({
    where: { runnerId: id, from: { lt: new Date(window.to) }, to: { gt: new Date(window.from) } },
    orderBy: { from: 'asc' },
  });
  const lapses = rows.map(({ cause, from, to }) => lapseRecord.parse({ cause, from: iso(from), to: iso(to) }));
  return silentSince === null ? lapses : [...lapses, { cause: 'unreported', from: silentSince, to: window.to }];
}
