import { hours, type Instant } from '@steward/core';
import { LONGEST_PERIOD_MS } from '@steward/protocol';
import type { Control } from './control.ts';
import { pruneSpells } from './night/spells.ts';
import { prunePosts } from './notify/posts.ts';
import { pruneTelegram } from './notify/telegram/inbox.ts';

const HANDLED_COMMAND_MS = hours(7 * 24);
const ENDED_SLOT_MS = LONGEST_PERIOD_MS;
/** Long enough for a late digest. */
const ENDED_RUN_MS = hours(30 * 24);

/** Deletes what can never be used again. A command that is still unanswered stays, however old. */
export async function prune({ prisma }: Control, now: Instant): Promise<void> {
  const expired = { where: { expiresAt: { lte: new Date(now) } } };
  await prisma.signInLink.deleteMany(expired);
  await prisma.invitation.deleteMany(expired);
  await prisma.session.deleteMany(expired);
  await prunePosts(prisma, now);
  await pruneSpells(prisma, now);
  await pruneTelegram(prisma, now);
  await prisma.command.deleteMany({ where: { handledAt: { lte: new Date(now - HANDLED_COMMAND_MS) } } });

  const stuck = await prisma.incident.findMany({ where: { live: true }, select: { sessionId: true } });
  const id = { notIn: stuck.flatMap(({ sessionId }) => sessionId ?? []) };
  await prisma.slot.deleteMany({ where: { id, endedAt: { lte: new Date(now - ENDED_SLOT_MS) } } });
  await prisma.run.deleteMany({ where: { id, endedAt: { lte: new Date(now - ENDED_RUN_MS) } } });
}
