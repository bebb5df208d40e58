import { createReadStream, existsSync, realpathSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { fingerprintOf } from '@steward/control';
import { backUp, readHeader, visitEmbeddedDatabase } from '@steward/db';
import { lockFolder } from '@steward/lock';
import { absolutePath, stewardHome } from '../home.ts';
import { type Format, print, remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { withServiceSettings } from '../service/record.ts';
import { migrationsFolder } from './plane.ts';
import { readSecret } from './secret.ts';
import { secretFrom } from './settings.ts';
import {
  describeRows,
  embeddedFolder,
  exitOnSignals,
  nameOfDatabase,
  type Source,
  STANDARD_STREAM,
  startEmbedded,
  withSpool,
} from './stored.ts';

export type BackupOptions = Format & { secret: boolean };

async function openSource(home: string, url: string | undefined): Promise<Source> {
  if (url) return { url, async stop() {} };
  if (!existsSync(embeddedFolder(home))) {
    throw new Problem(
      `There is no database in ${home}. Set STEWARD_HOME, or DATABASE_URL if Steward runs on PostgreSQL.`,
    );
  }
  const running = await visitEmbeddedDatabase(embeddedFolder(home));
  if (running) return running;
  const lock = await lockFolder(home);
  // What the folder holds may be months old.
  if (!lock) {
    throw new Problem(
      'Steward is running, but its embedded database is not. Set DATABASE_URL as Steward has it, or wait until it has started.',
    );
  }
  lock.release();
  return startEmbedded(home);
}

function secretWith(home: string, env: NodeJS.ProcessEnv, fingerprint: string | null): string {
  const secrets = [secretFrom(env), readSecret(home)];
  const found = secrets.find((secret) => secret && (!fingerprint || fingerprintOf(secret) === fingerprint));
  if (found) return found;
  throw new Problem(
    `The secret that seals this database’s tokens is neither in STEWARD_SECRET nor in ${home}. Set STEWARD_SECRET as Steward has it, or add --no-secret.`,
  );
}

/** A link is followed, and only an earlier backup or an empty file is written over. */
async function targetOf(file: string): Promise<string> {
  const path = absolutePath(file);
  if (!existsSync(path)) return path;
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Problem(`${path} is a folder. Name a file in it.`);
  if (stats.isFile() && (stats.size === 0 || (await readHeader(path).catch(() => null)))) return realpathSync(path);
  throw new Problem(`${path} exists and is not a backup, so it was left as it is. Choose another name.`);
}

export async function backUpTo(file: string, options: BackupOptions): Promise<void> {
  const home = stewardHome();
  const env = withServiceSettings(home, process.env);
  const url = env.DATABASE_URL;
  const from = nameOfDatabase(home, url);
  const warning = options.secret
    ? 'It holds Steward’s secret, so whoever can read it is the owner. Keep it as you would a password.'
    : 'It does not hold Steward’s secret, without which its stored tokens cannot be read. Keep that too.';
  exitOnSignals();

  async function write(path: string): ReturnType<typeof backUp> {
    const source = await openSource(home, url);
    const secretFor = options.secret ? (fingerprint: string | null) => secretWith(home, env, fingerprint) : undefined;
    return backUp({ url: source.url, migrationsFolder, path, secretFor }).finally(source.stop);
  }

  if (file !== STANDARD_STREAM) {
    const path = await targetOf(file);
    const made = { file: path, ...(await write(path)), bytes: statSync(path).size, hasSecret: options.secret };
    return print(options, made, () => `Backed up ${describeRows(made)} from ${from} to ${path}.\n${warning}`);
  }
  if (process.stdout.isTTY) throw new Problem('A backup is not text. Name a file, or redirect stdout to one.');
  await withSpool(home, async (path) => {
    const made = await write(path);
    await pipeline(createReadStream(path), process.stdout, { end: false });
    remark(`Backed up ${describeRows(made)} from ${from}.\n${warning}`);
  });
}
