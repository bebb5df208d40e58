import { hours, type Instant } from '@steward/core';
import type { Control } from './control.ts';

const HANDLED_COMMAND_MS = hours(7 * 24);

/** Deletes what can never be used again. A command that is still unanswered stays, however old. */
export async function prune({ prisma }: Control, now: Instant): Promise<void> {
  const expired = { where: { expiresAt: { lte: new Date(now) } } };
  await prisma.signInLink.deleteMany(expired);
  await prisma.invitation.deleteMany(expired);
  await prisma.session.deleteMany(expired);
  await prisma.command.deleteMany({ where: { handledAt: { lte: new Date(now - HANDLED_COMMAND_MS) } } });
}
