/** Where the data is kept, for the commands that work on it as a whole. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Shelf, startEmbeddedDatabase } from '@steward/db';
import { remark } from '../output.ts';
import { Problem } from '../problem.ts';

export type Source = { url: string; stop(): Promise<void> };

const KEPT_BACKUPS = 3;

/** As a file's name, it stands for stdin or stdout. */
export const STANDARD_STREAM = '-';

export const embeddedFolder = (home: string): string => join(home, 'database');

export function shelfIn(home: string, env: NodeJS.ProcessEnv): Shelf {
  const typed = env.STEWARD_KEEP_BACKUPS?.trim() || String(KEPT_BACKUPS);
  if (/^\d{1,3}$/.test(typed)) return { folder: join(home, 'backups'), keep: Number(typed) };
  throw new Problem('STEWARD_KEEP_BACKUPS must be a whole number from 0 to 999.');
}

export const startEmbedded = (home: string): Promise<Source> =>
  startEmbeddedDatabase({ folder: embeddedFolder(home), log: { info() {}, warn: remark, error: remark } });

/** Without the password. */
export function nameOfDatabase(home: string, url: string | undefined): string {
  if (!url) return `the embedded database in ${home}`;
  const { host, pathname } = URL.parse(url) ?? {};
  return host ? `PostgreSQL at ${host}${pathname}` : 'PostgreSQL';
}

/**
 * A stream goes by way of a file: a backup is read twice, and a slow reader must not hold up the database. The file is in
 * the home, since a container's /tmp may be memory.
 */
export async function withSpool<T>(home: string, work: (path: string) => Promise<T>): Promise<T> {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(home, 'spool-'));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', remove);
  return work(join(folder, 'input')).finally(remove);
}

/** An interrupted command leaves by `exit`, whose listeners tidy up. PostgreSQL rolls back what it had begun. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));
}

export const describeRows = ({ rows, tables }: { rows: number; tables: number }): string =>
  `${rows.toLocaleString('en')} ${rows === 1 ? 'row' : 'rows'} of ${tables} tables`;
