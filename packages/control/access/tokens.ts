/** An API token acts as the person who made it. The host CLI's own is neither listed nor revocable. */
import type { ApiToken } from '@steward/db';
import type { TokenView } from '@steward/protocol';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { Refusal } from '../refusal.ts';
import { iso, isoOrNull } from '../store.ts';
import type { Caller } from './caller.ts';
import { hashSecret, newSecret } from './secrets.ts';

const TOKENS_PER_PERSON = 100;

const ownedBy = (caller: Caller): { userId: string; isHost: false } => ({ userId: caller.id, isHost: false });

const viewToken = ({ id, name, createdAt, lastUsedAt }: ApiToken): TokenView => ({
  id,
  name,
  createdAt: iso(createdAt),
  lastUsedAt: isoOrNull(lastUsedAt),
});

export async function listTokens({ prisma }: Control, caller: Caller): Promise<TokenView[]> {
  return (await prisma.apiToken.findMany({ where: ownedBy(caller), orderBy: { createdAt: 'desc' } })).map(viewToken);
}

export async function createToken(
  { prisma }: Control,
  caller: Caller,
  { name }: { name: string },
): Promise<TokenView & { token: string }> {
  if ((await prisma.apiToken.count({ where: ownedBy(caller) })) >= TOKENS_PER_PERSON) {
    throw new Refusal('CONFLICT', `You have ${TOKENS_PER_PERSON} tokens, which is the limit. Revoke one first.`);
  }
  const token = `stw_${newSecret()}`;
  const row = await prisma.apiToken.create({
    data: { ...ownedBy(caller), id: newId(), name, hash: hashSecret(token) },
  });
  return { ...viewToken(row), token };
}

export async function revokeToken({ prisma }: Control, caller: Caller, { id }: { id: string }): Promise<void> {
  const { count } = await prisma.apiToken.deleteMany({ where: { ...ownedBy(caller), id } });
  if (count === 0) throw new Refusal('NOT_FOUND', `You have no token ${id}. It may be revoked already.`);
}
