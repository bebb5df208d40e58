import { type Instant, seconds } from '@steward/core';
import type { Control } from '../control.ts';
import { describeFault } from '../faults.ts';
import { changeProject, type Store } from '../store.ts';
import { catchUp, type Patience } from './asking.ts';
import { dueEditions } from './due.ts';
import { dailyKey, historyOf, isUpToDate } from './history.ts';
import { sendDigests, storeDigest, summarizeDigests } from './publish.ts';
import type { StoredDigest } from './views.ts';

const WAIT_MS = seconds(20);

async function writeDue(
  tx: Store,
  control: Control,
  projectId: string,
  now: Instant,
  sendBy: Instant,
): Promise<StoredDigest[]> {
  const stored: StoredDigest[] = [];
  for (const edition of dueEditions(await historyOf(tx, projectId), now)) {
    const { kind, zone, localDate, from } = edition;
    const key = dailyKey(zone, localDate) + (kind === 'bridge' ? ` from ${from}` : '');
    stored.push(await storeDigest(tx, control, { ...edition, projectId, key, userId: null }, sendBy));
  }
  return stored;
}

/** One project's fault spares the rest. */
async function inEach<T>({ log }: Control, projectIds: string[], work: (id: string) => Promise<T[]>): Promise<T[]> {
  const results: T[] = [];
  for (const projectId of projectIds) {
    try {
      results.push(...(await work(projectId)));
    } catch (error) {
      log.error({ ...describeFault(error), projectId }, 'A digest could not be written; the next sweep tries again');
    }
  }
  return results;
}

/** Writes and sends each digest that is due. Any number of workers may call it at once. */
export async function sweepDigests(
  control: Control,
  now: Instant,
  { waitMs = WAIT_MS, signal }: Partial<Patience> = {},
): Promise<void> {
  const { prisma } = control;
  const patience = { waitMs, signal };
  const all = (await prisma.project.findMany({ select: { id: true } })).map(({ id }) => id);
  // Looking first keeps an idle minute free of locks, which are writes.
  const due = await inEach(control, all, async (id) =>
    (await isUpToDate(prisma, id, now)) || dueEditions(await historyOf(prisma, id), now).length === 0 ? [] : [id],
  );
  if (due.length > 0) await catchUp(control, due, patience);
  // The runner is stopped first, and would show as out of touch. The next start writes them.
  if (signal?.aborted) return;
  const sendBy = Math.max(now, Date.now()) + waitMs;
  const stored = await inEach(control, due, (id) =>
    changeProject(prisma, id, (tx) => writeDue(tx, control, id, now, sendBy)),
  );
  await summarizeDigests(control, stored, patience);
  await sendDigests(control, now);
}
