import { order, type ToRunner } from '@steward/protocol';
import { settingsOf } from '../projects/settings.ts';
import type { Store } from '../store.ts';

/** What has gone out on one socket. A new socket starts with nothing, so whatever is unanswered goes out again. */
export type Sent = { settings: string | null; seq: number };

/** Sends what the runner lacks: its projects' settings, then its unanswered commands in order. Safe to call at any time. */
export async function reconcile(
  store: Store,
  runnerId: string,
  sent: Sent,
  send: (message: ToRunner) => void,
): Promise<void> {
  // Read before the settings, so that those are at least as new as any command.
  const commands = await store.command.findMany({
    where: { runnerId, handledAt: null, seq: { gt: sent.seq } },
    include: { card: { select: { id: true, projectId: true } } },
    orderBy: { seq: 'asc' },
  });
  const rows = await store.project.findMany({ where: { checkouts: { some: { runnerId } } }, orderBy: { id: 'asc' } });

  const projects = rows.map((row) => ({ projectId: row.id, name: row.name, settings: settingsOf(row) }));
  const select = { draining: true, laptop: true };
  const { draining, laptop } = await store.runner.findUniqueOrThrow({ where: { id: runnerId }, select });
  const message = { type: 'settings', projects, ...(draining && { draining }), ...(laptop && { laptop }) } as const;
  const settings = JSON.stringify(message);
  if (settings !== sent.settings) send(message);
  sent.settings = settings;

  for (const { id, seq, by, card, ...row } of commands) {
    if (!card) continue;
    const { id: taskId, projectId } = card;
    const expiresAt = row.expiresAt?.getTime() ?? null;
    send({ type: 'command', command: { id, seq, by, taskId, projectId, expiresAt, order: order.parse(row.order) } });
    sent.seq = seq;
  }
}
