import { hostname } from 'node:os';
import type { Control } from '../control.ts';
import { transact } from '../store.ts';
import { deriveSecret, hashSecret } from './secrets.ts';

export const OWNER_ID = 'owner';
const LOCAL_RUNNER_ID = 'local';
const HOST_TOKEN_ID = 'host';

export type HostCredentials = {
  /** Signs the CLI on this host in as the owner. */
  hostToken: string;
  runnerId: string;
  runnerToken: string;
};

export const hostTokenOf = (secret: string): string => `stw_${deriveSecret(secret, 'host token')}`;
export const localTokenOf = (secret: string): string => `stw_${deriveSecret(secret, 'local runner token')}`;

/**
 * Makes sure that the owner and the host CLI's token exist, and returns that. Call it at every start: the token follows
 * from the secret, so it stays the same until that changes, and only its hash is stored.
 */
export async function prepareOwner({ prisma, secret }: Control): Promise<string> {
  const hostToken = hostTokenOf(secret);
  const token = { hash: hashSecret(hostToken) };
  await transact(prisma, async (tx) => {
    await tx.user.createMany({ data: { id: OWNER_ID, name: 'Owner', isOwner: true }, skipDuplicates: true });
    await tx.apiToken.upsert({
      where: { id: HOST_TOKEN_ID },
      create: { id: HOST_TOKEN_ID, userId: OWNER_ID, name: 'The host’s CLI', isHost: true, ...token },
      update: token,
    });
  });
  return hostToken;
}

/** The same, and likewise the runner that `steward up` has in its own process. */
export async function prepareHost(control: Control, runnerName = hostname()): Promise<HostCredentials> {
  const hostToken = await prepareOwner(control);
  const runnerToken = localTokenOf(control.secret);
  const runner = { tokenHash: hashSecret(runnerToken), revokedAt: null, removedAt: null };
  await control.prisma.runner.upsert({
    where: { id: LOCAL_RUNNER_ID },
    create: { id: LOCAL_RUNNER_ID, name: runnerName, ...runner },
    update: runner,
  });
  return { hostToken, runnerId: LOCAL_RUNNER_ID, runnerToken };
}
