import { minutes } from '@steward/core';
import type { Control } from '../control.ts';
import { hashSecret } from './secrets.ts';

/** The person behind a request, and how they proved it. */
export type Caller = {
  id: string;
  name: string;
  isOwner: boolean;
  credential:
    | { kind: 'session'; id: string; viaLink: boolean }
    | { kind: 'token'; id: string; isHost: boolean }
    | { kind: 'chat'; id: string };
};

const PERSON = { select: { id: true, name: true, isOwner: true } } as const;
/** Reading with a token should not cost a write each time. */
const LAST_USE_PRECISION_MS = minutes(1);

export async function callerWithToken({ prisma }: Control, token: string): Promise<Caller | null> {
  const row = await prisma.apiToken.findUnique({ where: { hash: hashSecret(token) }, include: { user: PERSON } });
  if (!row) return null;
  if (Date.now() - (row.lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS) {
    await prisma.apiToken.updateMany({ where: { id: row.id }, data: { lastUsedAt: new Date() } });
  }
  return { ...row.user, credential: { kind: 'token', id: row.id, isHost: row.isHost } };
}

/** The person whose own linked chat `channelId` is. */
export async function callerInChat({ prisma }: Control, channelId: string): Promise<Caller | null> {
  const user = await prisma.user.findFirst({ where: { channels: { some: { id: channelId } } }, ...PERSON });
  return user && { ...user, credential: { kind: 'chat', id: channelId } };
}

/** `cookies` renew a session that is in use, or clear one that has ended. */
export async function callerWithCookie(
  { auth, prisma }: Control,
  cookie: string,
): Promise<{ caller: Caller | null; cookies: string[] }> {
  const { session, cookies } = await auth.findSession(cookie);
  if (!session) return { caller: null, cookies };
  const user = await prisma.user.findUniqueOrThrow({ where: { id: session.userId }, ...PERSON });
  return { caller: { ...user, credential: { kind: 'session', id: session.id, viaLink: session.viaLink } }, cookies };
}

/** For streams, which outlast the check at their start. */
export async function isStillSignedIn({ prisma }: Control, { credential: { kind, id } }: Caller): Promise<boolean> {
  if (kind === 'token') return (await prisma.apiToken.count({ where: { id } })) > 0;
  return (await prisma.session.count({ where: { id, expiresAt: { gt: new Date() } } })) > 0;
}
