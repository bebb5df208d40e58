import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { fingerprintOf, rekeyer } from '@steward/control';
import { type Backup, openBackup, type Restored, restore } from '@steward/db';
import { absolutePath, stewardHome } from '../home.ts';
import { lockHome } from '../home-lock.ts';
import { type Format, localTime, print } from '../output.ts';
import { Problem } from '../problem.ts';
import { outputFileOf, SUPERVISORS } from '../service/install.ts';
import { readService, withServiceSettings } from '../service/record.ts';
import { serviceName } from '../service/supervisor.ts';
import { migrationsFolder } from './plane.ts';
import { readSecret, saveSecret } from './secret.ts';
import { secretFrom } from './settings.ts';
import {
  describeRows,
  exitOnSignals,
  nameOfDatabase,
  STANDARD_STREAM,
  shelfIn,
  startEmbedded,
  withSpool,
} from './stored.ts';

export type RestoreOptions = Format & { replace?: boolean; secret: boolean };

/** A secret that is here already is never changed, so the database's one transaction is the whole restore. */
type Fate = 'same' | 'saved' | 'resealed' | 'lost';

function fateOf({ secret, fingerprint }: Backup, own: string | undefined, options: RestoreOptions): Fate {
  if (own && (own === secret || fingerprintOf(own) === fingerprint)) return 'same';
  if (!options.secret) return 'lost';
  if (secret) return own ? 'resealed' : 'saved';
  if (!fingerprint) return 'same';
  throw new Problem(
    'This backup was made without its secret, and that is not the one here. Set STEWARD_SECRET to it, or add --no-secret and give every channel and key again.',
  );
}

function describe(restored: Restored & { secret: Fate }, home: string, into: string): string {
  const { madeAt, migrated, skipped, replaced, secret } = restored;
  const aboutSecret = {
    same: null,
    saved: `Its secret is now in ${home}/secret. Servers and workers need that as STEWARD_SECRET.`,
    resealed: 'Its stored tokens are now sealed with the secret that is here, so everyone signs in again.',
    lost: 'Its stored tokens cannot be read. Everyone signs in again, and channels and keys ask to be given again.',
  };
  return [
    `Restored ${describeRows(restored)}, as of ${localTime(madeAt)}, into ${into}.`,
    migrated.length > 0 && 'It was written by an older Steward, and has been migrated.',
    skipped.length > 0 && `These tables are not Steward’s, and were left out: ${skipped.join(', ')}.`,
    aboutSecret[secret],
    replaced && `What was there before is in ${replaced}.`,
    'Start Steward. Each runner reports what it has done since.',
  ]
    .filter(Boolean)
    .join('\n');
}

function howToStop(home: string): string {
  const service = readService(home);
  if (!service) return 'Stop it, restore, and start it again.';
  const { stop } = SUPERVISORS[service.kind].hints(serviceName(home), outputFileOf(home));
  const start = service.role === 'up' ? 'steward up --install' : 'steward runner install';
  return `Stop it with \`${stop}\`, restore, and start it again with \`${start}\`.`;
}

async function restoreFile(path: string, home: string, options: RestoreOptions): Promise<void> {
  const env = withServiceSettings(home, process.env);
  const shelf = shelfIn(home, env);
  const backup = await openBackup(path, migrationsFolder);
  const own = secretFrom(env) ?? readSecret(home);
  const secret = fateOf(backup, own, options);
  const lock = await lockHome(home);
  if (!lock) throw new Problem(`Steward is running on ${home}. ${howToStop(home)}`);
  try {
    const target = env.DATABASE_URL ? { url: env.DATABASE_URL, async stop() {} } : await startEmbedded(home);
    const restored = await restore({
      ...{ url: target.url, backup, shelf, replace: options.replace },
      rekey: secret === 'resealed' && own && backup.secret ? rekeyer(backup.secret, own) : undefined,
      beforeCommit: () => secret === 'saved' && backup.secret && saveSecret(home, backup.secret),
    }).finally(target.stop);
    print(options, { ...restored, secret }, (value) => describe(value, home, nameOfDatabase(home, env.DATABASE_URL)));
  } finally {
    lock.release();
  }
}

export async function restoreFrom(file: string, options: RestoreOptions): Promise<void> {
  const home = stewardHome();
  exitOnSignals();
  if (file !== STANDARD_STREAM) return restoreFile(absolutePath(file), home, options);
  if (process.stdin.isTTY) throw new Problem('Nothing is piped in. Name a file, or redirect stdin from one.');
  await withSpool(home, async (path) => {
    await pipeline(process.stdin, createWriteStream(path, { mode: 0o600 }));
    await restoreFile(path, home, options).catch((error: Error) => {
      throw new Problem(error.message.replace(path, 'What was piped in'));
    });
  });
}
