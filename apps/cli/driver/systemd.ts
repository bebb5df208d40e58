/** A target's driver for one systemd unit, which runs `ROOT/current`. */
import { mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hours, type Seen, seconds } from '@steward/core';
import { lockFolder } from '@steward/lock';
import { commit, type DriverRequest } from '@steward/protocol';
import { execa } from 'execa';
import { remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { Releases } from './releases.ts';

export type Unit = {
  unit: string;
  user?: boolean;
  root: string;
  health: string;
  build?: string;
  buildUser?: string;
  wait: number;
  keep: number;
};

const ASK_MS = seconds(5);
const ASK_AGAIN_MS = 250;
const BODY_CHARS = 64 * 1024;

/** The revision that a healthy service reports: as `revision` in JSON, or as its whole answer. */
async function reported({ health }: Unit): Promise<string | null> {
  try {
    const response = await fetch(health, { signal: AbortSignal.timeout(ASK_MS), redirect: 'error' });
    const body = (await response.text()).slice(0, BODY_CHARS).trim();
    return (response.ok && commit.safeParse(body.startsWith('{') ? JSON.parse(body).revision : body).data) || null;
  } catch {
    return null;
  }
}

export async function observeUnit(unit: Unit): Promise<Seen> {
  const revision = await reported(unit);
  return { revision: revision ?? new Releases(unit.root).linked('current'), healthy: revision !== null };
}

/** Whether it came up. */
async function switchTo(unit: Unit, releases: Releases, revision: string): Promise<boolean> {
  const systemctl = (verb: string) =>
    execa('systemctl', [...(unit.user ? ['--user'] : []), verb, '--', unit.unit], { reject: false, stdin: 'ignore' });
  releases.link('current', revision);
  // A release that kept crashing has used up the unit's start limit.
  await systemctl('reset-failed');
  const restart = await systemctl('restart');
  if (restart.failed) remark(`systemctl could not restart ${unit.unit}: ${restart.stderr || restart.code}`);
  for (
    const deadline = Date.now() + seconds(unit.wait);
    !restart.failed && Date.now() < deadline;
    await sleep(ASK_AGAIN_MS)
  ) {
    if ((await reported(unit)) === revision) return true;
  }
  return false;
}

async function rollBack(unit: Unit, releases: Releases, revision: string): Promise<string> {
  const healthy = releases.linked('healthy');
  if (!healthy || healthy === revision) return 'There is no earlier release to go back to.';
  const isBack = (await reported(unit)) === healthy && releases.linked('current') === healthy;
  return isBack || (await switchTo(unit, releases, healthy))
    ? `Rolled back to ${healthy}.`
    : `Rolled back to ${healthy}, which is not healthy either.`;
}

async function release(unit: Unit, releases: Releases, { revision, repository, again }: DriverRequest): Promise<void> {
  const serving = await reported(unit);
  // An earlier apply may have been killed just as its release came up.
  if (serving && serving === releases.linked('current')) releases.link('healthy', serving);
  if (serving === revision && releases.linked('current') === revision) return;
  if (again || !releases.is(revision, 'failed')) {
    await releases.make(repository, revision, unit.build ? { command: unit.build, user: unit.buildUser } : null);
    const isUp = await switchTo(unit, releases, revision);
    releases.mark(revision, 'failed', !isUp);
    if (isUp) return releases.link('healthy', revision);
  }
  throw new Problem(
    `${unit.health} did not report ${revision} within ${unit.wait} s. ${await rollBack(unit, releases, revision)}`,
  );
}

/** One at a time: a person, or another runner, may be applying too. */
export async function applyToUnit(unit: Unit, request: DriverRequest): Promise<void> {
  mkdirSync(unit.root, { recursive: true });
  const releases = new Releases(unit.root);
  const lock = await lockFolder(unit.root, hours(1));
  if (!lock) throw new Problem(`Another apply has held ${unit.root} for an hour.`);
  try {
    await release(unit, releases, request);
  } finally {
    await releases.prune(unit.keep).catch((error: Error) => remark(`Old releases were not removed: ${error.message}`));
    lock.release();
  }
}
