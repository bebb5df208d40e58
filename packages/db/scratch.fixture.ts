import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { onTestFinished } from 'vitest';

/** A folder that goes when the test ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'steward-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Runs SQL on a connection of its own, and returns the first column of its last statement. */
export async function column(url: string, sql: string) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  const results = await client.query({ text: sql, rowMode: 'array' }).finally(() => client.end());
  return [results]
    .flat()
    .at(-1)
    .rows.map(([first]) => first);
}

/** An orphan that has died stays listed as a zombie where nothing reaps it, as in a container. */
export const isAlive = (pid: number) =>
  /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
