/** An upgrade that is asked for on the host. It takes the same way as one from the control plane, and waits for the end. */
import { setTimeout as sleep } from 'node:timers/promises';
import { stewardHome } from '../home.ts';
import { type Format, print, remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { askStatus, askUpgrade, type Status } from './desk.ts';
import { TRIAL_MS } from './keeper.ts';

/** Whether it changed. */
export async function upgradeRunning(home: string, { pid }: Status): Promise<boolean> {
  if ((await askUpgrade(home)) === false) return false;
  remark('Restarting the runner into the new version. Its agents keep running…');
  for (const deadline = Date.now() + 2 * TRIAL_MS; Date.now() < deadline; await sleep(100)) {
    const now = await askStatus(home).catch(() => null);
    if (!now || now.pid === pid) continue;
    if (now.installation.failedUpgrade) throw new Problem(now.installation.failedUpgrade);
    if (now.connected) return true;
  }
  throw new Problem('The runner has not come back. See `steward runner check`.');
}

export async function upgradeHere(format: Format): Promise<void> {
  const home = stewardHome();
  const running = await askStatus(home);
  if (!running) {
    throw new Problem(
      `No runner is running on ${home}. Start it first, or paste the line from Runners › Add, which also upgrades.`,
    );
  }
  const upgraded = await upgradeRunning(home, running);
  print(
    format,
    { upgraded },
    () => `The runner ${upgraded ? 'now runs' : 'already runs'} the version of ${running.url}.`,
  );
}
