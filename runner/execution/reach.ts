/** What the agents' user can get at. The system is asked, by a process that really runs as that user. */
import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { seconds } from '@steward/core';
import type { AgentUser } from '../host/agent-user.ts';
import { complaintOf } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import { spawn } from '../host/spawn.ts';

const STICKY = 0o1000;
const MOST_LINKS = 40;

export async function runAs(user: AgentUser, script: string, args: string[] = []): Promise<string> {
  const outcome = await spawn({
    argv: ['/bin/sh', '-c', script, 'sh', ...args],
    env: user.env,
    cwd: '/',
    timeoutMs: seconds(20),
  });
  if (outcome.exitCode !== 0) throw new RunnerProblem(`Nothing can be run as ${user.name}: ${complaintOf(outcome)}.`);
  return outcome.stdout;
}

/** Those of the paths for which a line of shell about `$p` succeeds. */
export async function thoseThat(user: AgentUser, test: string, paths: string[]): Promise<string[]> {
  const script = `for p do if { ${test}; } >/dev/null 2>&1; then printf '%s\\0' "$p"; fi; done`;
  return (await runAs(user, script, [...new Set(paths)])).split('\0').filter(Boolean);
}

export const withParents = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...withParents(dirname(path))];

/** A path, each that its links lead through, and every folder above any of them. */
function stepsTo(path: string, links = 0): string[][] {
  const steps = withParents(path);
  const link = steps.findLast((step) => lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink());
  if (!link || links === MOST_LINKS) return [steps];
  const target = resolve(realpathSync(dirname(link)), readlinkSync(link));
  return [steps, ...stepsTo(join(target, relative(link, path)), links + 1)];
}

/** For each path that the user could change or put another in the place of, says how. */
export async function replaceable(user: AgentUser, paths: string[]): Promise<string[]> {
  const ways = paths.flatMap((path) => stepsTo(path).map((steps) => ({ path, steps })));
  const writable = new Set(
    await thoseThat(
      user,
      '[ -w "$p" ]',
      ways.flatMap(({ steps }) => steps),
    ),
  );
  const isOpen = (step: string, index: number, steps: string[]): boolean => {
    const stats = lstatSync(step, { throwIfNoEntry: false });
    if (!stats || stats.isSymbolicLink()) return stats?.uid === user.uid;
    // In a folder such as /tmp, only its owner can move what is there.
    const guardsIt = index > 0 && (stats.mode & STICKY) !== 0 && existsSync(steps[index - 1] ?? '');
    return stats.uid === user.uid || (writable.has(step) && !guardsIt);
  };
  const found = ways.flatMap(({ path, steps }) => {
    const open = steps.find(isOpen);
    return open ? [open === path ? path : `${path} (through ${open})`] : [];
  });
  return [...new Set(found)];
}
