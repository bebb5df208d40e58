/** Which threads a Codex process has. No flag chooses an id, but it holds each thread's lock and rollout open. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import { uptime } from 'node:os';
import path from 'node:path';
import { type Instant, seconds } from '@steward/core';
import { namesIn } from '../json-files.ts';
import { haveOneOwner } from '../opening.ts';
import { isSession } from './command-line.ts';
import { findRollout, madeAt, originOf, threadIdOf } from './rollout.ts';

const HAS_PROC = existsSync('/proc/self/fd');
const LOCKS = 'thread-writer-locks';
const ROLLOUT = /\/rollout-[^/]+\.jsonl$/;
/** Where a process's start is in /proc/PID/stat, counted from after its name, in hundredths of a second since boot. */
const START_FIELD = 19;
/** A version manager's shim, npm's wrapper, the native program. */
const WRAPPERS = 3;

export const lockOf = (home: string, threadId: string): string => path.join(home, LOCKS, `${threadId}.lock`);

/** Every thread that is open on this host, and some whose process was killed. */
export const lockedThreads = async (home: string): Promise<string[]> =>
  (await namesIn(path.join(home, LOCKS))).filter((name) => !name.startsWith('.')).map(threadIdOf);

const readProc = (pid: number, file: string): Promise<string> =>
  readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');
const argvOf = async (pid: number): Promise<string[]> => (await readProc(pid, 'cmdline')).split('\0');
const isThreadFile = (file: string): boolean => ROLLOUT.test(file) || file.includes(`/${LOCKS}/`);

/** It goes down through wrappers only: a daemon that this process started holds other sessions' threads too. */
async function heldByProc(pid: number, depth: number): Promise<string[]> {
  const folder = `/proc/${pid}/fd`;
  const links = (await namesIn(folder)).map((name) => readlink(path.join(folder, name)).catch(() => ''));
  const held = (await Promise.all(links)).filter(isThreadFile);
  if (held.length > 0 || depth === 0) return held;
  for (const child of (await readProc(pid, `task/${pid}/children`)).match(/\d+/g)?.map(Number) ?? []) {
    if (isSession(await argvOf(child))) return heldByProc(child, depth - 1);
  }
  return [];
}

function heldByGroup(pid: number): Promise<string[]> {
  const options = { env: { PATH: '/usr/sbin:/usr/bin' }, timeout: seconds(5) };
  return new Promise((resolve) => {
    execFile('lsof', ['-nPw', '-Fn', '-g', String(pid)], options, (_, output) =>
      resolve(
        output
          .split('\n')
          .map((line) => line.slice(1))
          .filter(isThreadFile),
      ),
    );
  });
}

async function startOf(pid: number): Promise<Instant> {
  const stat = await readProc(pid, 'stat');
  const ticks = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[START_FIELD]);
  return Date.now() - seconds(uptime()) + ticks * 10;
}

/** A client of the daemon holds nothing. Its thread is the only open one in its folder that it named or may have made. */
async function guessForClient(home: string, pid: number): Promise<string[]> {
  const argv = await argvOf(pid);
  const folder = await readlink(`/proc/${pid}/cwd`).catch(() => null);
  if (!folder || argv.includes('--no-daemon')) return [];
  const earliest = (await startOf(pid)) - seconds(1);
  const files: string[] = [];
  for (const id of (await lockedThreads(home)).filter((one) => argv.includes(one) || madeAt(one) >= earliest)) {
    const file = await findRollout(home, id);
    const origin = file === null ? null : await originOf(file);
    if (file && origin?.folder === folder && !origin.isSubagent) files.push(file);
  }
  return files.length === 1 ? files : [];
}

/** The rollouts of a session's open threads, its subagents' included. */
export async function rolloutsOf(home: string, pid: number): Promise<string[]> {
  const held = await (HAS_PROC ? heldByProc(pid, WRAPPERS) : heldByGroup(pid));
  if (held.length === 0) return guessForClient(home, pid);
  // Another user's process can hold any name open, and then put a link in its place.
  const own = held.filter((file) => ROLLOUT.test(file) && haveOneOwner(file, home));
  const open = new Map(own.map((file) => [threadIdOf(file), file]));
  const files = await Promise.all(
    [...new Set(held.map(threadIdOf))].map((id) => open.get(id) ?? findRollout(home, id)),
  );
  return files.filter((file) => file !== null);
}
