/**
 * One run at a time in a repository, by a lock that ends with its process.
 *
 * Each contender first leaves a claim that names its process, and then looks for another whose process lives. Of any two,
 * the one that looks later sees the other, so there are never two owners. If both step back, they try again.
 */
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '@steward/agents';
import { RunnerProblem } from '../../host/problem.ts';
import { processOf } from '../../host/processes.ts';

const ATTEMPTS = 5;

export class Locked extends RunnerProblem {}

/** With its start, a pid names one process for good. */
async function nameOf(pid: number, env: Environment): Promise<string | null> {
  const found = pid > 0 && (await processOf(pid, env));
  return found ? `${pid}_${found.started.replace(/\W/g, '')}_` : null;
}

async function rivalOf(own: string, folder: string, env: Environment): Promise<number | null> {
  for (const claim of readdirSync(folder).filter((each) => each !== own)) {
    const pid = Number.parseInt(claim, 10);
    const name = await nameOf(pid, env);
    if (name && claim.startsWith(name)) return pid;
    rmSync(join(folder, claim), { force: true });
  }
  return null;
}

export async function whileLocked<T>(parent: string, env: Environment, work: () => Promise<T>): Promise<T> {
  const folder = join(parent, 'lock');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const own = `${await nameOf(process.pid, env)}${randomBytes(4).toString('hex')}`;
  for (let attempt = 1; ; attempt++) {
    writeFileSync(join(folder, own), '');
    try {
      const rival = await rivalOf(own, folder, env);
      if (rival === null) return await work();
      if (attempt === ATTEMPTS) {
        throw new Locked(
          `Another \`steward govern\` (process ${rival}) is at work in this repository. Wait for it, or stop it.`,
        );
      }
    } finally {
      rmSync(join(folder, own), { force: true });
    }
    await sleep(Math.random() * 100);
  }
}
