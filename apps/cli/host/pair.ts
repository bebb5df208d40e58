/** A code works once, so everything that could stop a pairing is looked at before it is spent. */
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '@steward/core';
import { line } from '@steward/protocol';
import { lockHome } from '../home-lock.ts';
import { remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { mustInstall } from '../programs.ts';
import { readService } from '../service/record.ts';
import { askStatus } from './desk.ts';
import { askStanding, type Pairing, readPairing, spendCode } from './pairing.ts';

export type PairOptions = { name?: string; laptop?: boolean; replace?: boolean };

const ANOTHER_HOME = 'For a second runner on this machine, set STEWARD_HOME to another folder';

function originOf(typed: string): string {
  const url = URL.parse(typed.trim());
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new Problem('The address is not a web address. Write it as https://HOST or http://HOST:PORT.');
}

export async function checkPrograms(): Promise<void> {
  const { missingPrograms } = await import('@steward/runner');
  const vital = (await missingPrograms(process.env)).filter((name) => name !== 'claude');
  if (vital.length > 0) throw mustInstall(vital);
}

/** Its cards name the runner that has them, so a home does not change hands by accident. */
function checkOwner(home: string, url: string, before: Pairing | null): void {
  if (before && before.url !== url) {
    throw new Problem(`${home} is paired with ${before.url}. ${ANOTHER_HOME}; to move this one, add --replace.`);
  }
  if (!before && ['secret', 'database'].some((name) => existsSync(join(home, name)))) {
    throw new Problem(
      `${home} holds the runner of \`steward up\`. ${ANOTHER_HOME}; if that Steward has moved to ${url}, add --replace.`,
    );
  }
}

/** Makes the home, too. A service is restarted with the new token, but nothing here can restart a terminal's runner. */
async function checkFree(home: string): Promise<void> {
  const lock = await lockHome(home);
  lock?.release();
  const running = lock ? null : await askStatus(home);
  if (readService(home)?.role === 'up' || running?.installation.kind === 'up') {
    throw new Problem(`\`steward up\` lives in ${home}, and has a runner already. ${ANOTHER_HOME}.`);
  }
  if (!lock && !running?.installation.service) {
    throw new Problem(`Steward is running on ${home}. Stop it, which leaves its agents running, and pair again.`);
  }
}

/** A host whose token still works stays as it is. `prepare` is the caller's own last chance to fail. */
export async function pair(
  home: string,
  address: string,
  code: string,
  { name, laptop, replace }: PairOptions,
  prepare?: () => Promise<unknown>,
): Promise<{ pairing: Pairing; isNew: boolean }> {
  const url = originOf(address);
  await checkPrograms();
  if (name !== undefined && !line(LIMITS.nameChars).safeParse(name).success) {
    throw new Problem(`--name must be one line of 1 to ${LIMITS.nameChars} characters.`);
  }
  const before = replace ? null : readPairing(home);
  if (before?.url === url && (await askStanding(before)) === 'paired') {
    if (name !== undefined || laptop) remark('Its name, and whether it is a laptop, are changed on the Runners page.');
    return { pairing: before, isNew: false };
  }
  await checkFree(home);
  if (!replace) checkOwner(home, url, before);
  await prepare?.();
  const { journalIdIn } = await import('@steward/runner');
  const wish = { code, name: name ?? hostname().replace(/\.local$/, ''), laptop, journalId: journalIdIn(home) };
  return { pairing: await spendCode(home, url, wish), isNew: true };
}

export const describePairing = ({ name, url }: Pairing, isNew: boolean): string =>
  isNew ? `Paired with ${url} as ${name}.` : `Already paired with ${url} as ${name}, so the code was not used.`;
