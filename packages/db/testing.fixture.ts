import { execFileSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { PGlite } from '@electric-sql/pglite';
import { shortPath } from '@steward/lock';
import manifest from '../../package.json' with { type: 'json' };
import { gatewayUrl, openGateway } from './embedded/gateway.ts';
import { Session } from './embedded/session.ts';
import { readMigrations } from './ledger.ts';
import { migrate } from './migrate.ts';

export const MIGRATIONS = fileURLToPath(new URL('../../prisma/migrations', import.meta.url));
const SNAPSHOTS = fileURLToPath(new URL('../../.cache/test-database', import.meta.url));

setFlagsFromString('--liftoff-only');
setFlagsFromString('--wasm-lazy-validation');

async function serve(db: PGlite, idleTransactionMs?: number) {
  const folder = await mkdtemp(join(tmpdir(), 'steward-db-'));
  const sockets = shortPath(folder);
  const session = new Session(db, (cause) => {
    throw new Error(cause);
  });
  const gateway = await openGateway({ session, socketFolder: sockets.path, idleTransactionMs });
  return {
    url: gatewayUrl(sockets.path),
    session,
    async stop() {
      await gateway.close();
      await db.close();
      sockets.dispose();
      await rm(folder, { recursive: true });
    },
  };
}

/** A data folder as a tar file, made once for each set of migrations. */
async function snapshot(migrated: boolean) {
  const inputs = [manifest.dependencies['@electric-sql/pglite'], migrated ? readMigrations(MIGRATIONS) : []];
  const file = join(SNAPSHOTS, `${createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 16)}.tar`);
  if (!existsSync(file)) {
    const db = await PGlite.create();
    const { url, stop } = await serve(db);
    if (migrated) await migrate(url, MIGRATIONS);
    const tar = await db.dumpDataDir('none');
    await stop();
    const draft = `${file}.${randomUUID()}`;
    await mkdir(dirname(file), { recursive: true });
    await writeFile(draft, Buffer.from(await tar.arrayBuffer()));
    await rename(draft, file);
  }
  return file;
}

/** The migrated snapshot after a clean stop. As it is, each start would recover from a crash, and sync a thousand files. */
async function stoppedFolder() {
  const file = await snapshot(true);
  const folder = file.replace(/\.tar$/, '');
  if (!existsSync(folder)) {
    const draft = await mkdtemp(`${folder}.`);
    execFileSync('tar', ['-xf', file, '-C', draft], { stdio: 'pipe' });
    await (await PGlite.create(draft)).close();
    // Another process may have been quicker.
    await rename(draft, folder).catch(() => rm(draft, { recursive: true }));
  }
  return folder;
}

/** vitest's global set-up for the host's tests, whose own processes must stay small. */
export async function setup() {
  await stoppedFolder();
}

/** Gives a new `STEWARD_HOME` an empty database, which spares its first start the seconds of making one. */
export async function seedDatabase(home: string) {
  await mkdir(join(home, 'database'), { recursive: true, mode: 0o700 });
  execFileSync('cp', ['-R', await stoppedFolder(), join(home, 'database/data')]);
}

/** An in-memory database behind the real gateway. */
export async function startTestDatabase(options: { migrated?: boolean; idleTransactionMs?: number } = {}) {
  const db = await PGlite.create({ loadDataDir: new Blob([await readFile(await snapshot(options.migrated ?? true))]) });
  return serve(db, options.idleTransactionMs);
}
