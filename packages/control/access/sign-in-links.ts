/** The way in without a password. Whoever can run the CLI on the host can make one, and nobody else. */
import { hours } from '@steward/core';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { iso } from '../store.ts';
import { AUTH_PATH } from './auth.ts';
import type { Caller } from './caller.ts';
import { OWNER_ID } from './first-start.ts';
import { hashSecret, newSecret } from './secrets.ts';

export const SIGN_IN_LINK_PATH = `${AUTH_PATH}/link`;
const SIGN_IN_LINK_MS = hours(1);

export type SignInLink = { url: string; expiresAt: string };

async function makeLink({ prisma }: Control, userId: string, serverUrl: string): Promise<SignInLink> {
  const token = newSecret();
  const expiresAt = new Date(Date.now() + SIGN_IN_LINK_MS);
  await prisma.signInLink.create({ data: { hash: hashSecret(token), userId, expiresAt } });
  return { url: new URL(`${SIGN_IN_LINK_PATH}?token=${token}`, serverUrl).href, expiresAt: iso(expiresAt) };
}

/** Signs the owner in once, within the hour. `serverUrl` is the `url` of `startServer`. Print it, and never log it. */
export const makeOwnerLink = (control: Control, serverUrl: string): Promise<SignInLink> =>
  makeLink(control, OWNER_ID, serverUrl);

export async function makeSignInLink(
  control: Control,
  { credential }: Caller,
  { email, serverUrl }: { email?: string; serverUrl: string },
): Promise<SignInLink> {
  if (credential.kind !== 'token' || !credential.isHost) {
    throw new Refusal(
      'FORBIDDEN',
      'Only the host that runs Steward can make a sign-in link. Run `steward login` there.',
    );
  }
  if (email === undefined) return makeOwnerLink(control, serverUrl);
  const user = await control.prisma.user.findUnique({ where: { email: email.toLowerCase() } });
  if (!user) throw new Refusal('NOT_FOUND', `Nobody here has the email ${email}. Check it, or send an invitation.`);
  return makeLink(control, user.id, serverUrl);
}

/** The new session's cookies, or null when the link is used, expired or unknown. */
export async function redeemSignInLink({ prisma, auth }: Control, token: string): Promise<string[] | null> {
  const where = { hash: hashSecret(token), expiresAt: { gt: new Date() } };
  const link = await prisma.signInLink.findFirst({ where });
  if (!link) return null;
  const { count } = await prisma.signInLink.deleteMany({ where });
  return count === 1 ? auth.openLinkSession(link.userId) : null;
}
