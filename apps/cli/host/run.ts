/** `steward runner run`: the runner alone, in this process or under a keeper. */

import { stewardHome } from '../home.ts';
import { lockHome } from '../home-lock.ts';
import { Lifetime } from '../lifetime.ts';
import { type Format, print, remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { asService, ForGood, serviceKind } from '../service/inside.ts';
import { attendRunner } from './attend.ts';
import { askStatus } from './desk.ts';
import { ownVersion } from './edition.ts';
import { keepRunner, ordersFromKeeper, tellKeeper } from './keeper.ts';
import { checkPrograms } from './pair.ts';
import { askStanding, mustBePaired, type Pairing } from './pairing.ts';

async function refuseSecond(home: string): Promise<never> {
  const first = await askStatus(home);
  const who = first?.installation.kind === 'up' ? '`steward up`' : 'A runner';
  const how = first?.installation.service ? ', as a service' : first ? `, as process ${first.pid}` : '';
  throw new Problem(`${who} is already running on ${home}${how}. For a second runner, set another STEWARD_HOME.`);
}

/** Only a revocation ends the runner. With a token that is merely unknown, it goes on watching and dialling. */
function watchStanding(pairing: Pairing, onRevoked: () => void): () => Promise<void> {
  let hasSaid = false;
  return async () => {
    const standing = await askStanding(pairing).catch(() => null);
    if (standing === 'revoked') onRevoked();
    if (standing !== 'unknown' || hasSaid) return;
    hasSaid = true;
    remark(`${pairing.url} does not know this runner’s token. Restore its database, or pair this host again.`);
  };
}

async function serve(home: string, format: Format, lifetime: Lifetime): Promise<void> {
  const [runner, { openLogFile }] = await Promise.all([import('@steward/runner'), import('../log.ts')]);
  const pairing = mustBePaired(home);
  const { url, token, name, runnerId } = pairing;
  await checkPrograms();
  lifetime.add('the lock', ((await lockHome(home)) ?? (await refuseSecond(home))).release);
  const { log, path, close } = openLogFile(home);
  lifetime.add('the log', close);
  // One fault must not leave every agent unwatched for the rest of the night.
  const record = (error: unknown): void =>
    log.error({ fault: error instanceof Error ? error.stack : String(error) }, 'An error went unhandled');
  process.on('uncaughtException', record).on('unhandledRejection', record);

  const [version, orders] = [ownVersion(), ordersFromKeeper()];
  let [hasConnected, isRevoked, isRestarting] = [false, false, false];
  const lookIntoRefusal = watchStanding(pairing, () => {
    isRevoked = true;
    lifetime.askToStop();
  });
  function onConnected(): void {
    if (hasConnected) return;
    hasConnected = true;
    if (version && orders?.isOnTrial) new runner.Versions(home).switchTo(version);
    void tellKeeper({ connected: true });
    print(format, { url, runnerId, name }, () => `Connected to ${url} as ${name}.`);
  }
  await attendRunner(runner, lifetime, {
    ...{ home, url, token, log, env: { ...process.env } },
    installation: {
      kind: version ? 'archive' : 'package',
      service: serviceKind(),
      archive: version && runner.archiveIn(version),
      failedUpgrade: orders?.failedUpgrade ?? null,
    },
    onLink(state): void {
      if (state === 'connected') onConnected();
      if (state === 'refused') void lookIntoRefusal();
    },
    restartInto(next): void {
      isRestarting = true;
      void tellKeeper({ restartInto: next }).then(lifetime.askToStop);
    },
  });
  await tellKeeper({ started: true });
  const ctrlC = serviceKind() ? '' : ' Ctrl-C stops it and leaves the agents running.';
  remark(`The runner is dialling ${url}, and logs to ${path}.${ctrlC}`);

  await lifetime.stopAsked;
  if (isRevoked) {
    throw new ForGood(
      'This runner was revoked, and has stopped. Its agents run on, unwatched. Pair again, or run `steward uninstall`.',
    );
  }
  remark(`${isRestarting ? 'Restarting into the new version' : 'Stopping'}. The agents keep running.`);
}

export async function runRunner(format: Format): Promise<void> {
  const version = ownVersion();
  if (version && !ordersFromKeeper()) {
    process.exitCode = await keepRunner(version);
    return;
  }
  const home = stewardHome();
  const lifetime = new Lifetime();
  if (ordersFromKeeper()) process.on('disconnect', lifetime.askToStop);
  await asService(home, async () => {
    try {
      await serve(home, format, lifetime);
    } catch (error) {
      if (error === lifetime.signal.reason) return;
      await tellKeeper({ problem: (error as Error).message });
      throw error;
    } finally {
      await lifetime.stop((part, error) => remark(`Could not stop ${part} in order: ${(error as Error).message}`));
    }
  });
}
