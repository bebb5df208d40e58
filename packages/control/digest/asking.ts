/** What a digest asks of runners. It can do without any of it, so each wait has an end, and none is in a transaction. */
import { setTimeout as sleep } from 'node:timers/promises';
import { hasLines } from '@steward/core';
import { type DigestView, SUMMARY_CHARS } from '@steward/protocol';
import type { Control } from '../control.ts';
import { plainText } from '../notify/message.ts';
import { digestLines } from './message.ts';
import { watchersOf } from './watch.ts';

const LOOK_EVERY_MS = 100;

/** `waitMs` is for each of the two waits: for runners to catch up, and for summaries. */
export type Patience = { waitMs: number; signal?: AbortSignal };

/** Null if the work fails or is not done in time. */
export async function within<T>(
  { waitMs, signal }: Patience,
  work: (over: AbortSignal) => Promise<T>,
): Promise<T | null> {
  const done = new AbortController();
  const over = AbortSignal.any([done.signal, ...(signal ? [signal] : [])]);
  try {
    return await Promise.race([work(over), sleep(waitMs, null, { signal: over })]);
  } catch {
    return null;
  } finally {
    done.abort();
  }
}

async function until<T>(signal: AbortSignal, look: () => Promise<T | null | undefined>): Promise<T> {
  for (;;) {
    const found = await look().catch(() => null);
    if (found !== null && found !== undefined) return found;
    await sleep(LOOK_EVERY_MS, undefined, { signal });
  }
}

/**
 * Waits until the projects' runners have told all that they know. Just after a start or a sleep, which is when late
 * digests are written, a runner is about to connect, and has yet to say how long it was gone.
 */
export async function catchUp(control: Control, projectIds: string[], patience: Patience): Promise<void> {
  const { prisma, links } = control;
  const hear = async (id: string, signal: AbortSignal): Promise<void> => {
    const seq = await until(signal, async () => links.get(id)?.ask({ ask: 'catch_up' }, async (reply) => reply.seq));
    await until(signal, () => prisma.runner.findFirst({ where: { id, appliedSeq: { gte: seq } } }));
  };
  const watchers = await watchersOf(prisma, control, projectIds);
  // One that is connected to another process cannot be asked without Redis.
  const awaited = watchers.filter(({ id, silentSince }) => links.has(id) || silentSince !== null);
  await within(patience, (over) => Promise.all(awaited.map(({ id }) => hear(id, over))));
}

export async function summaryOf(control: Control, digest: DigestView, patience: Patience): Promise<string | null> {
  if (!hasLines(digest)) return null;
  const projectId = digest.project.id;
  const watchers = await watchersOf(control.prisma, control, [projectId]);
  const [link] = watchers.flatMap(({ id }) => control.links.get(id) ?? []);
  if (!link) return null;
  const text = plainText(digestLines([digest], '', digest.zone))
    .slice(0, SUMMARY_CHARS.asked)
    .replace(/\p{Cs}$/u, '');
  const request = { ask: 'summarize' as const, projectId, text, waitMs: patience.waitMs };
  return within(patience, () => link.ask(request, async ({ summary }) => summary || null));
}
