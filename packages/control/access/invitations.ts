/** The only way to an account besides the owner's: a link that works once, for a week. */
import { hasRole, hours, type Role } from '@steward/core';
import type { Invitation } from '@steward/db';
import type { InvitationView } from '@steward/protocol';
import { hashPassword } from 'better-auth/crypto';
import { recordProjectActivity } from '../activity/record.ts';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { announce } from '../live/changes.ts';
import { Refusal } from '../refusal.ts';
import { changeProject, isDuplicate, iso, type Store } from '../store.ts';
import type { Caller } from './caller.ts';
import { storePassword } from './me.ts';
import { enterProject, withArticle } from './roles.ts';
import { hashSecret, newSecret } from './secrets.ts';

const INVITATION_MS = hours(7 * 24);
const INVITATIONS_PER_PROJECT = 100;

type NewAccount = { name: string; email: string; password: string };
type Person = { id: string; name: string };
type Offer = Invitation & { project: { name: string }; invitedBy: { name: string } };

const unexpired = (): { expiresAt: { gt: Date } } => ({ expiresAt: { gt: new Date() } });

const viewInvitation = ({ id, role, createdAt, expiresAt }: Invitation): InvitationView => ({
  id,
  role,
  createdAt: iso(createdAt),
  expiresAt: iso(expiresAt),
});

export async function listInvitations(
  { prisma }: Control,
  caller: Caller,
  input: { project: string },
): Promise<InvitationView[]> {
  const { id: projectId } = await enterProject(prisma, caller, input.project, 'administrator');
  const rows = await prisma.invitation.findMany({
    where: { projectId, ...unexpired() },
    orderBy: { createdAt: 'desc' },
  });
  return rows.map(viewInvitation);
}

export async function createInvitation(
  { prisma }: Control,
  caller: Caller,
  { project, role, serverUrl }: { project: string; role: Role; serverUrl: string },
): Promise<InvitationView & { url: string }> {
  const { id: projectId } = await enterProject(prisma, caller, project, 'administrator');
  const token = newSecret();
  const row = await changeProject(prisma, projectId, async (tx) => {
    if ((await tx.invitation.count({ where: { projectId, ...unexpired() } })) >= INVITATIONS_PER_PROJECT) {
      throw new Refusal('CONFLICT', `${INVITATIONS_PER_PROJECT} invitations are unused, the limit. Revoke one first.`);
    }
    await announce(tx, { topic: 'project', projectId });
    const expiresAt = new Date(Date.now() + INVITATION_MS);
    return tx.invitation.create({
      data: { id: newId(), projectId, role, invitedById: caller.id, hash: hashSecret(token), expiresAt },
    });
  });
  // A browser sends the fragment to no server, so the token reaches no access log.
  return { ...viewInvitation(row), url: new URL(`/invite#${token}`, serverUrl).href };
}

export async function revokeInvitation(
  { prisma }: Control,
  caller: Caller,
  { project, id }: { project: string; id: string },
): Promise<void> {
  const { id: projectId } = await enterProject(prisma, caller, project, 'administrator');
  await changeProject(prisma, projectId, async (tx) => {
    const { count } = await tx.invitation.deleteMany({ where: { id, projectId } });
    if (count === 0) throw new Refusal('NOT_FOUND', `There is no invitation ${id}. It may be used or revoked already.`);
    await announce(tx, { topic: 'project', projectId });
  });
}

async function findOffer(store: Store, token: string): Promise<Offer> {
  const offer = await store.invitation.findFirst({
    where: { hash: hashSecret(token), ...unexpired() },
    include: { project: { select: { name: true } }, invitedBy: { select: { name: true } } },
  });
  if (!offer) throw new Refusal('NOT_FOUND', 'This invitation is used, expired or revoked. Ask for a new one.');
  return offer;
}

export async function previewInvitation(
  { prisma }: Control,
  { token }: { token: string },
): Promise<{ project: string; role: Role; invitedBy: string }> {
  const { project, role, invitedBy } = await findOffer(prisma, token);
  return { project: project.name, role, invitedBy: invitedBy.name };
}

async function createAccount(tx: Store, { name, email }: NewAccount, passwordHash: string): Promise<Person> {
  try {
    const user = await tx.user.create({ data: { id: newId(), name, email: email.toLowerCase() } });
    await storePassword(tx, user.id, passwordHash);
    return user;
  } catch (error) {
    if (!isDuplicate(error)) throw error;
    throw new Refusal('CONFLICT', 'That email has an account already. Sign in, then open the invitation again.');
  }
}

/** An invitation never lowers a role. One that offers a member nothing stays unused, for whoever it was meant for. */
async function join(tx: Store, { id, projectId, role }: Offer, person: Person): Promise<void> {
  const where = { projectId_userId: { projectId, userId: person.id } };
  const member = await tx.member.findUnique({ where });
  if (member && hasRole(member.role, role)) return;
  await tx.invitation.delete({ where: { id } });
  await tx.member.upsert({ where, create: { ...where.projectId_userId, role }, update: { role } });
  await recordProjectActivity(tx, projectId, 'members', `${person.name} joined as ${withArticle(role)}`, person.name);
}

export async function acceptInvitation(
  { prisma }: Control,
  caller: Caller | null,
  { token, account }: { token: string; account?: NewAccount },
): Promise<{ project: string }> {
  const { projectId, project } = await findOffer(prisma, token);
  const passwordHash = account && (await hashPassword(account.password));
  await changeProject(prisma, projectId, async (tx) => {
    const offer = await findOffer(tx, token);
    const person = account && passwordHash ? await createAccount(tx, account, passwordHash) : caller;
    if (!person)
      throw new Refusal('UNAUTHORIZED', 'Sign in first, or give a name, email and password for a new account.');
    await join(tx, offer, person);
  });
  return { project: project.name };
}
