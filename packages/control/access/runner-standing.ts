import type { Standing } from '@steward/protocol';
import type { Control } from '../control.ts';
import { hashSecret } from './secrets.ts';

export async function standingOfToken({ prisma }: Control, token: string): Promise<Standing> {
  const runner = await prisma.runner.findUnique({
    where: { tokenHash: hashSecret(token) },
    select: { revokedAt: true },
  });
  if (!runner) return 'unknown';
  return runner.revokedAt ? 'revoked' : 'paired';
}
