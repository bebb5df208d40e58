/**
 * Runners' batches take turns, and those that have waited together share a transaction, since most of what one costs
 * does not grow with its entries. If that fails, or a lock keeps it waiting, each is applied by itself and out of the
 * line. So one runner's fault, or one busy project, holds up no other.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { PrismaClient } from '@steward/db';
import type { JournalEntry } from '@steward/protocol';
import { transact } from '../store.ts';
import { applyReports, type Journal, type Report } from './batches.ts';
import { reportOfEntries } from './ingest.ts';

/** A transaction locks the projects of all its runners, and people's changes wait for those. */
const ENTRIES_AT_ONCE = 200;
const LOCK_TIMEOUT = '500ms';
/** Only after a transaction that was shared, so a lone runner never waits. */
const GATHER_MS = 10;

/** Returns the last sequence number that is applied, once that is committed. */
export type Intake = (journal: Journal, entries: JournalEntry[]) => Promise<number>;

type Waiting = Report & { size: number; answer(applied: number | Promise<number>): void };

function takeGroup(line: Waiting[]): Waiting[] {
  let entries = 0;
  const fitting = line.filter(({ size }) => {
    entries += size;
    return entries <= ENTRIES_AT_ONCE;
  });
  return line.splice(0, Math.max(fitting.length, 1));
}

export function openIntake(prisma: PrismaClient): Intake {
  const line: Waiting[] = [];
  let isBusy = false;

  async function applyAlone(report: Report): Promise<number> {
    const [applied = 0] = await transact(prisma, (tx) => applyReports(tx, [report]));
    return applied;
  }

  async function applyTogether(group: Waiting[]): Promise<void> {
    const applied = await transact(prisma, async (tx) => {
      await tx.$executeRaw`SELECT set_config('lock_timeout', ${LOCK_TIMEOUT}, true)`;
      return applyReports(tx, group);
    }).catch(() => null);
    for (const [index, waiting] of group.entries()) waiting.answer(applied?.[index] ?? applyAlone(waiting));
  }

  async function drain(): Promise<void> {
    isBusy = true;
    while (line.length > 0) {
      const group = takeGroup(line);
      await applyTogether(group);
      if (group.length > 1 && line.length < group.length) await sleep(GATHER_MS);
    }
    isBusy = false;
  }

  return (journal, entries) =>
    new Promise((answer) => {
      line.push({ ...reportOfEntries(journal, entries), size: entries.length, answer });
      if (!isBusy) void drain();
    });
}
