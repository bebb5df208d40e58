/** What a PostgreSQL server's background workers would do, since PGlite has none, and a guard against a full disk. */
import type { Session } from './session.ts';

const MEGABYTE = 1024 * 1024;
/** Room for a checkpoint and a few WAL segments. PostgreSQL aborts when it cannot write either. */
const MIN_FREE_BYTES = 100 * MEGABYTE;

/** A chore is due once enough has been written, or enough time has passed, since it last ran. */
const CHORES = [
  { sql: 'VACUUM (ANALYZE)', afterBytes: 128 * MEGABYTE, afterMs: 30 * 60_000 },
  { sql: 'CHECKPOINT', afterBytes: 32 * MEGABYTE, afterMs: 5 * 60_000 },
];

export type Upkeep = (reading: { now: number; freeBytes: number }) => Promise<void>;
type Options = { session: Session; folder: string; now: number; warn(text: string): void };

export async function prepareUpkeep({ session, folder, now: startedAt, warn }: Options): Promise<Upkeep> {
  const bytesWritten = async (): Promise<number> =>
    Number(await session.run("SELECT pg_current_wal_insert_lsn() - '0/0'"));
  const atStart = await session.inTurn(bytesWritten);
  const chores = CHORES.map((chore) => ({ ...chore, last: { at: startedAt, bytes: atStart } }));
  let wasFull = false;

  async function guardSpace(isFull: boolean): Promise<void> {
    if (isFull === wasFull) return;
    const refusal = `The disk that holds ${folder} is nearly full, so nothing is being saved. Free some space.`;
    await session.refuseWrites(isFull ? refusal : null);
    warn(isFull ? refusal : 'The disk has room again, and saving has resumed.');
    wasFull = isFull;
  }

  return ({ now, freeBytes }) =>
    session.inTurn(async () => {
      await guardSpace(freeBytes < MIN_FREE_BYTES);
      if (wasFull) return;
      const bytes = await bytesWritten();
      for (const chore of chores) {
        if (bytes - chore.last.bytes < chore.afterBytes && now - chore.last.at < chore.afterMs) continue;
        await session.run(chore.sql);
        chore.last = { at: now, bytes };
      }
    });
}
