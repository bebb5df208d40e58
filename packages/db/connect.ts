import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';
import { PrismaClient } from './generated/client.ts';
import { openPool } from './pool.ts';

export type Database = { prisma: PrismaClient; pool: pg.Pool; url: string; close(): Promise<void> };

/** The embedded database runs one transaction at a time, so Prisma's default of 2 seconds to begin is too short. */
const TRANSACTION_OPTIONS = { maxWait: 30_000, timeout: 30_000 };

export async function openDatabase(url: string): Promise<Database> {
  const pool = await openPool(url);
  const prisma = new PrismaClient({ adapter: new PrismaPg(pool), transactionOptions: TRANSACTION_OPTIONS });
  return {
    prisma,
    pool,
    url,
    async close(): Promise<void> {
      await prisma.$disconnect();
      await pool.end();
    },
  };
}
