import type { MeView } from '@steward/protocol';
import { hashPassword, verifyPassword } from 'better-auth/crypto';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { Refusal } from '../refusal.ts';
import { isDuplicate, isoOrNull, type Store, transact } from '../store.ts';
import type { Caller } from './caller.ts';

/** Where better-auth looks for a person's password. */
const passwordOf = (userId: string): { userId: string; providerId: string } => ({ userId, providerId: 'credential' });

export async function storePassword(tx: Store, userId: string, hash: string): Promise<void> {
  await tx.account.upsert({
    where: { userId_providerId: passwordOf(userId) },
    create: { ...passwordOf(userId), id: newId(), accountId: userId, password: hash },
    update: { password: hash },
  });
}

export async function getMe({ prisma }: Control, caller: Caller): Promise<MeView> {
  const { id, name, email, isOwner, zone, awaySince } = await prisma.user.findUniqueOrThrow({
    where: { id: caller.id },
  });
  const hasPassword = (await prisma.account.count({ where: passwordOf(id) })) > 0;
  return { id, name, email, isOwner, hasPassword, zone, awaySince: isoOrNull(awaySince) };
}

export async function updateMe(
  control: Control,
  caller: Caller,
  { name, email, zone }: { name?: string; email?: string; zone?: string },
): Promise<MeView> {
  try {
    await control.prisma.user.update({ where: { id: caller.id }, data: { name, email: email?.toLowerCase(), zone } });
  } catch (error) {
    if (!isDuplicate(error)) throw error;
    throw new Refusal('CONFLICT', 'email belongs to another account. Choose a different one.');
  }
  return getMe(control, caller);
}

export async function setPassword(
  { prisma }: Control,
  { id: userId, credential }: Caller,
  { password, current }: { password: string; current?: string },
): Promise<void> {
  const session = credential.kind === 'session' ? credential : null;
  const known = (await prisma.account.findFirst({ where: passwordOf(userId) }))?.password;
  if (known && !session?.viaLink && !(current && (await verifyPassword({ hash: known, password: current })))) {
    throw new Refusal(
      'BAD_REQUEST',
      `The current password is ${current ? 'wrong' : 'missing'}. If it is lost, sign in with \`steward login\` on the host.`,
    );
  }
  const hash = await hashPassword(password);
  await transact(prisma, async (tx) => {
    await storePassword(tx, userId, hash);
    await tx.session.deleteMany({ where: { userId, id: { not: session?.id } } });
  });
}
