/** The database's own process. It lives until its parent closes the channel between them, or dies. */
import { once } from 'node:events';
import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import { lockFolder } from '@steward/lock';
import { causeOf } from '../problem.ts';
import { openGateway } from './gateway.ts';
import { Session } from './session.ts';
import { openStorage } from './storage.ts';
import type { Report } from './supervisor.ts';
import { prepareUpkeep } from './upkeep.ts';
import { startWatchdog } from './watchdog.ts';

/** Longer than the watchdog lets the process of a killed Steward live. */
const LOCK_WAIT_MS = 12_000;
const UPKEEP_MS = 10_000;

const [folder = '', socketFolder = '', parent = ''] = process.argv.slice(2);

function report(news: Report): void {
  process.send?.(news, undefined, undefined, () => {});
}

/** Leaves the files as a crash would: after an abort, only recovery from the log can be trusted. */
function die(problem: string): never {
  report({ type: 'failed', problem });
  process.kill(process.pid, 'SIGKILL');
  throw new Error(problem);
}

function fail(cause: string): never {
  return die(`The database in ${folder} failed: ${cause}. Check the disk's free space and the folder's files.`);
}

async function serve(): Promise<void> {
  const parentLeft = process.connected ? once(process, 'disconnect') : Promise.resolve();
  const lock = await lockFolder(folder, LOCK_WAIT_MS);
  if (!lock) die(`The database in ${folder} is in use by another Steward. Stop that one first.`);

  const db = await openStorage({ dataFolder: join(folder, 'data'), onFatal: fail });
  const session = new Session(db, fail);
  const warn = (text: string): void => report({ type: 'warning', text });
  const upkeep = await prepareUpkeep({ session, folder, now: Date.now(), warn });
  const tend = (): Promise<void> => {
    const { bavail, bsize } = statfsSync(folder);
    return upkeep({ now: Date.now(), freeBytes: bavail * bsize });
  };
  await tend();
  const timer = setInterval(
    () => tend().catch((error) => warn(`Database upkeep failed: ${causeOf(error)}`)),
    UPKEEP_MS,
  );
  const gateway = await openGateway({ session, socketFolder });
  report({ type: 'ready' });

  await parentLeft;
  clearInterval(timer);
  await gateway.close();
  await session.inTurn(() => db.close());
  lock.release();
}

// A service manager signals every process at once, and the parent still needs the database while it stops.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
process.on('uncaughtException', (error) => fail(causeOf(error)));
startWatchdog(Number(parent));
await serve().catch((error) => fail(causeOf(error)));
process.exit(0);
