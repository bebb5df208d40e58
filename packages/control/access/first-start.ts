import { hostname } from 'node:os';
import type { Control } from '../control.ts';
import { transact } from '../store.ts';
import { deriveSecret, hashSecret } from './secrets.ts';

export const OWNER_ID = 'owner';
export const LOCAL_RUNNER_ID = 'local';
const HOST_TOKEN_ID = 'host';

export type HostCredentials = {
  /** Signs the CLI on this host in as the owner. */
  hostToken: string;
  runnerId: string;
  runnerToken: string;
};

/**
 * Makes sure that the owner, the host CLI's token and the local runner exist. Call it at every start: the tokens follow
 * from the secret, so they stay the same until that changes, and only their hashes are stored.
 */
export async function prepareHost({ prisma, secret }: Control, runnerName = hostname()): Promise<HostCredentials> {
  const hostToken = `stw_${deriveSecret(secret, 'host token')}`;
  const runnerToken = `stw_${deriveSecret(secret, 'local runner token')}`;
  const token = { hash: hashSecret(hostToken) };
  const runner = { name: runnerName, tokenHash: hashSecret(runnerToken) };
  await transact(prisma, async (tx) => {
    await tx.user.createMany({ data: { id: OWNER_ID, name: 'Owner', isOwner: true }, skipDuplicates: true });
    await tx.apiToken.upsert({
      where: { id: HOST_TOKEN_ID },
      create: { id: HOST_TOKEN_ID, userId: OWNER_ID, name: 'The host’s CLI', isHost: true, ...token },
      update: token,
    });
    await tx.runner.upsert({
      where: { id: LOCAL_RUNNER_ID },
      create: { id: LOCAL_RUNNER_ID, ...runner },
      update: runner,
    });
  });
  return { hostToken, runnerId: LOCAL_RUNNER_ID, runnerToken };
}
