/**
 * A digest is stored, then given its summary, then put in the outbox. Whoever stored it asks for the summary, once. If
 * they die meanwhile, any later sweep sends it without.
 */
import { type Instant, type Period, seconds } from '@steward/core';
import type { Digest } from '@steward/db';
import type { DigestView } from '@steward/protocol';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { announce } from '../live/changes.ts';
import { postOnce } from '../notify/posts.ts';
import { recipientsOf } from '../notify/recipients.ts';
import { type Store, transact } from '../store.ts';
import { type Patience, summaryOf } from './asking.ts';
import { composeDigest } from './compose.ts';
import { digestMessage } from './message.ts';
import { type StoredDigest, viewDigest, WITH_PROJECT } from './views.ts';
import { watchersOf } from './watch.ts';

/** How much longer than it said it would wait a writer has, before it is taken for dead. */
const SLACK_MS = seconds(20);
const LONG_AGO = new Date(0);

type Draft = Period & Pick<Digest, 'projectId' | 'kind' | 'key' | 'userId' | 'readers' | 'zone' | 'localDate'>;

/** The caller holds the project's lock. */
export async function storeDigest(tx: Store, control: Control, draft: Draft, sendBy: Instant): Promise<StoredDigest> {
  const { projectId, from, to } = draft;
  const content = await composeDigest(tx, projectId, { from, to }, await watchersOf(tx, control, [projectId]));
  const times = { from: new Date(from), to: new Date(to), sendAt: new Date(sendBy + SLACK_MS) };
  await announce(tx, { topic: 'project', projectId });
  return tx.digest.create({ data: { ...draft, ...times, id: newId(), content }, include: WITH_PROJECT });
}

export function summarizeDigests(control: Control, stored: StoredDigest[], patience: Patience): Promise<DigestView[]> {
  const { prisma } = control;
  return Promise.all(
    stored.map(async (digest) => {
      const plain = viewDigest(digest);
      const summary = digest.readers.length > 0 ? await summaryOf(control, plain, patience) : null;
      // One that has gone out stays as it went.
      const where = { id: digest.id, sendAt: { not: null } };
      const { count } = await prisma.digest.updateMany({ where, data: { summary, sendAt: LONG_AGO } });
      if (count === 0 || summary === null) return plain;
      await announce(prisma, { topic: 'project', projectId: digest.projectId });
      return { ...plain, summary };
    }),
  );
}

async function postTogether(tx: Store, origin: string, digests: StoredDigest[]): Promise<void> {
  const recipients = await recipientsOf(tx, [...new Set(digests.map(({ projectId }) => projectId))]);
  for (const { channelId, userId, projectIds } of recipients.filter(({ kind }) => kind !== 'push')) {
    const own = digests.filter(
      (one) => projectIds.includes(one.projectId) && one.readers.includes(userId ?? channelId),
    );
    const [first] = own;
    if (!first) continue;
    await postOnce(tx, {
      key: `digest:${first.id}`,
      channelIds: [channelId],
      projectIds: own.map(({ projectId }) => projectId),
      message: digestMessage(own.map(viewDigest), origin, first.zone),
    });
  }
  await tx.digest.updateMany({ where: { id: { in: digests.map(({ id }) => id) } }, data: { sendAt: null } });
}

/** Daily digests go together, and so do those of one time away. Each lot waits for the last of its summaries. */
export async function sendDigests({ prisma, origin }: Control, now: Instant): Promise<void> {
  const where = { sendAt: { not: null } };
  if ((await prisma.digest.count({ where })) === 0) return;
  await transact(prisma, async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('steward digests'))`;
    const orderBy = [{ project: { name: 'asc' as const } }, { to: 'asc' as const }];
    const lots = new Map<string, StoredDigest[]>();
    for (const digest of await tx.digest.findMany({ where, orderBy, include: WITH_PROJECT })) {
      const lot = digest.kind === 'away' ? digest.key : 'daily';
      lots.set(lot, [...(lots.get(lot) ?? []), digest]);
    }
    for (const digests of lots.values()) {
      if (digests.every(({ sendAt }) => Number(sendAt) <= now)) await postTogether(tx, origin, digests);
    }
  });
}
