/** `steward runner check`: whether the runner that is running could work through a night, as it sees things itself. */
import { setTimeout as sleep } from 'node:timers/promises';
import { seconds } from '@steward/core';
import type { Check } from '@steward/protocol';
import { secretsIn } from '../service/environment.ts';
import { lastWordsOf } from '../service/inside.ts';
import { outputFileOf, SUPERVISORS } from '../service/install.ts';
import { readService } from '../service/record.ts';
import { serviceName } from '../service/supervisor.ts';
import { askChecks, askStatus, type Status } from './desk.ts';
import { askStanding, readPairing } from './pairing.ts';

/** Longer than the runner waits between two dials. */
const CONNECT_MS = seconds(12);

function checkStopped(home: string): Check {
  const failed = (text: string): Check => ({ name: 'Runner', ok: false, text });
  const service = readService(home);
  if (service) {
    const { restart, output } = SUPERVISORS[service.kind].hints(serviceName(home), outputFileOf(home));
    return failed(
      lastWordsOf(home) ?? `Its service is not running. Start it with \`${restart}\`, or see \`${output}\`.`,
    );
  }
  if (readPairing(home)) return failed('Not running. Start it with `steward runner install` or `steward runner run`.');
  return failed(`None runs on ${home}. Paste the line from Runners › Add, or start \`steward up\`.`);
}

async function checkService(home: string, { pid, installation }: Status): Promise<Check[]> {
  const { service, failedUpgrade } = installation;
  const upgrade = failedUpgrade ? [{ name: 'Upgrade', ok: false, text: failedUpgrade }] : [];
  if (!service) return [{ name: 'Runner', ok: true, text: `Running as process ${pid}, not as a service.` }, ...upgrade];
  const text = `Running under ${service}, as ${serviceName(home)}.`;
  return [{ name: 'Runner', ok: true, text }, ...upgrade, await SUPERVISORS[service].checkLogout()];
}

async function checkLink(home: string, { url, connected }: Status): Promise<Check> {
  const found = (ok: boolean, text: string): Check => ({ name: 'Link', ok, text });
  const pairing = connected ? null : readPairing(home);
  const standing = pairing ? await askStanding(pairing).catch((error: Error) => error) : 'paired';
  if (standing instanceof Error) return found(false, standing.message);
  if (standing !== 'paired') return found(false, `${url} does not take this runner’s token. Pair this host again.`);
  for (const deadline = Date.now() + CONNECT_MS; Date.now() < deadline; await sleep(100)) {
    if ((await askStatus(home))?.connected) return found(true, `Connected to ${url}.`);
  }
  return found(false, `Not connected, though ${url} answers. If a proxy stands between, let it pass WebSockets.`);
}

/** A key that stayed behind is a fault only when something has failed without it. */
function checkSecrets({ variables, installation }: Status, isAllWell: boolean): Check[] {
  const left = secretsIn(process.env).filter((name) => !variables.includes(name));
  if (left.length === 0 || !installation.service) return [];
  const again = installation.kind === 'up' ? 'steward up --install' : 'steward runner install';
  const command = [again, ...left.map((name) => `--keep ${name}`)].join(' ');
  const text = `This shell has ${left.join(', ')}, and the service does not. To store what it needs, run \`${command}\`.`;
  return [{ name: 'Secrets', ok: isAllWell, text }];
}

export async function checkRunner(home: string): Promise<Check[]> {
  const status = await askStatus(home);
  if (!status) return [checkStopped(home), ...(await (await import('@steward/runner')).checkSetUp(home, process.env))];
  const [service, link, inside] = await Promise.all([
    checkService(home, status),
    checkLink(home, status),
    askChecks(home, process.cwd()),
  ]);
  if (!inside) return [checkStopped(home)];
  return [
    ...service,
    link,
    ...inside,
    ...checkSecrets(
      status,
      inside.every(({ ok }) => ok),
    ),
  ];
}
