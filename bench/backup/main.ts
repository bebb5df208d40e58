/** Whether the memory of `steward backup` and `restore` grows with the data. Both run as commands, on a real PostgreSQL. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { migrate, openDatabase } from '@steward/db';
import { execa } from 'execa';
import { inSandbox, startDaemons } from '../control/stage.ts';

const SIZES = [100_000, 1_000_000];
const MOST_GROWTH = 1.5;
/** Less than the rows' text, so holding them would fail. With no limit, garbage that is not yet collected counts too. */
const SMALL_HEAP = '--max-old-space-size=128';
const REPORT_USAGE =
  "data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))";
const FILL = `
  INSERT INTO "Activity" ("projectId", type, event, text, at, "recordedAt")
  SELECT 'shop', 'card', 'edited', 'Changed the brief of ' || md5(n::text), now(), now()
  FROM generate_series((SELECT count(*) + 1 FROM "Activity"), $1) n`;

await inSandbox(async (sandbox, undo) => {
  const { url } = (await startDaemons(undo)).postgres;
  const file = join(sandbox.root, 'steward.backup');
  const options = { env: { ...sandbox.env, DATABASE_URL: url, STEWARD_KEEP_BACKUPS: '0' }, extendEnv: false };

  /** On a connection that ends, since a restore refuses a database that Steward is using. */
  async function query(sql: string, values?: unknown[]): Promise<void> {
    const { pool, close } = await openDatabase(url);
    await pool.query(sql, values).finally(close);
  }

  /** Returns its peak memory, in megabytes. */
  async function measure(rows: number, ...args: string[]): Promise<number> {
    const { stderr, durationMs } = await execa(
      process.execPath,
      [SMALL_HEAP, '--import', REPORT_USAGE, 'dist/cli.js', ...args],
      options,
    );
    const megabytes = Math.round(JSON.parse(stderr).maxRSS / 1024);
    const size = (statSync(file).size / 2 ** 20).toFixed(1);
    console.log(
      `${args[0]}, ${rows} rows, a file of ${size} MB: ${(durationMs / 1000).toFixed(1)} s, ${megabytes} MB of memory`,
    );
    return megabytes;
  }

  await migrate(url, 'prisma/migrations');
  await query(`INSERT INTO "Project" (id, name, settings) VALUES ('shop', 'shop', '{}')`);
  const peaks: number[] = [];
  for (const rows of SIZES) {
    // It would only slow the filling. The restore builds it again.
    await query('DROP INDEX IF EXISTS "Activity_words_idx"');
    await query(FILL, [rows]);
    const backup = await measure(rows, 'backup', file, '--no-secret');
    peaks.push(Math.max(backup, await measure(rows, 'restore', file, '--replace')));
  }
  const growth = (peaks[1] ?? 0) / (peaks[0] ?? 1);
  console.log(`Ten times the rows take ${growth.toFixed(2)} times the memory. The target is ${MOST_GROWTH} at most.`);
  if (process.argv.includes('--check') && growth > MOST_GROWTH) process.exitCode = 1;
});
