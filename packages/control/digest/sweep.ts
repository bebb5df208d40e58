import type { Instant } from '@steward/core';
import { DateTime } from 'luxon';
import type { Control } from '../control.ts';
import { describeFault } from '../faults.ts';
import { announce } from '../live/changes.ts';
import { changeProject, type Store } from '../store.ts';
import { composeDigest } from './compose.ts';
import { dueDigest } from './due.ts';
import { historyOf } from './read.ts';

async function writeIfDue(tx: Store, projectId: string, zone: string, now: Instant): Promise<void> {
  const due = dueDigest(await historyOf(tx, projectId), zone, now);
  if (!due) return;
  const content = await composeDigest(tx, projectId, due);
  await tx.digest.createMany({
    data: { projectId, zone, localDate: due.localDate, from: new Date(due.from), to: new Date(due.to), content },
    skipDuplicates: true,
  });
  await announce(tx, { topic: 'project', projectId });
}

/** Writes each digest that is due. Any number of workers may call it at once, and one project's fault spares the rest. */
export async function sweepDigests(
  { prisma, log }: Control,
  now: Instant,
  zone = DateTime.local().zoneName,
): Promise<void> {
  for (const { id } of await prisma.project.findMany({ select: { id: true } })) {
    try {
      // Looking first keeps an idle minute free of locks, which are writes.
      if (!dueDigest(await historyOf(prisma, id), zone, now)) continue;
      await changeProject(prisma, id, (tx) => writeIfDue(tx, id, zone, now));
    } catch (error) {
      log.error(
        { ...describeFault(error), projectId: id },
        'A digest could not be written; the next sweep tries again',
      );
    }
  }
}
