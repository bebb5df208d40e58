/**
 * Whatever changes a project's rows first locks the project, and only then a runner. That one order makes PostgreSQL
 * behave like the embedded database, where transactions take turns anyway. Inside a transaction use only its own
 * client, and no queue: on the embedded database anything else waits for ever.
 */
import type { Prisma, PrismaClient } from '@steward/db';
import { z } from 'zod';

/** The client, or a transaction on it. */
export type Store = Prisma.TransactionClient;

export const transact = <T>(prisma: PrismaClient, work: (tx: Store) => Promise<T>): Promise<T> =>
  prisma.$transaction(work, { maxWait: 30_000, timeout: 120_000 });

/** Returns those that exist. */
export async function lockProjects(tx: Store, ids: string[]): Promise<string[]> {
  const locked = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Project" WHERE id = ANY(${ids}::text[]) ORDER BY id FOR NO KEY UPDATE`;
  return locked.map(({ id }) => id);
}

/**
 * A notification with a shared cause belongs to no one project. There is one lock for all causes, taken after the
 * projects, since two batches may meet their causes in either order.
 */
export async function lockCauses(tx: Store): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('steward causes'))`;
}

export function changeProject<T>(prisma: PrismaClient, id: string, work: (tx: Store) => Promise<T>): Promise<T> {
  return transact(prisma, async (tx) => {
    await lockProjects(tx, [id]);
    return work(tx);
  });
}

export const toJson = <S extends z.ZodType>(schema: S, value: z.output<S>): Prisma.InputJsonValue =>
  z.encode(schema, value) as Prisma.InputJsonValue;

export const isDuplicate = (error: unknown): boolean =>
  error instanceof Error && 'code' in error && error.code === 'P2002';

/** A filter for text that holds these words. Prisma passes LIKE's wildcards through, so they are escaped. */
export const containing = (words: string): { contains: string; mode: 'insensitive' } => ({
  contains: words.replace(/[\\%_]/g, '\\$&'),
  mode: 'insensitive',
});

export const iso = (time: Date | number): string => new Date(time).toISOString();
export const isoOrNull = (time: Date | number | null): string | null => (time === null ? null : iso(time));

export const PROJECT_REF = { select: { id: true, name: true } } as const;
export const RUNNER_REF = { select: { id: true, name: true } } as const;
export const CARD_REF = { select: { id: true, number: true, title: true } } as const;
