/**
 * The one door through which the runner starts a process. Each gets an argv and no shell, a built environment, a time
 * limit, and a process group of its own, so that ending it ends all that it started and Ctrl-C reaches none of it.
 * One that works in the agents' own folders runs as their user: see `agent-user.ts`.
 */
import { type ChildProcess, spawn as start } from 'node:child_process';
import { chmodSync, closeSync, fchownSync, openSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import type { Environment } from '@steward/agents';
import { asUser, confine, userOf } from './agent-user.ts';
import { openToWrite } from './files.ts';
import { messageOf, RunnerProblem } from './problem.ts';

const OUTPUT_BYTES = 64 * 1024 * 1024;
/** A daemon that a command leaves behind, such as ssh's connection master, can hold its pipes open for ever. */
const PIPE_GRACE_MS = 2000;
/** Linux's flag for a descriptor that only names a place. */
const O_PATH = 0o10000000;

export type Spawn = {
  argv: [string, ...string[]];
  env: Environment;
  timeoutMs: number;
  cwd?: string;
  /** What it works on, where that is not `cwd`. */
  place?: string;
  input?: string;
  /** With `latin1`, each character of `stdout` is one byte. */
  encoding?: 'latin1';
  /** Append both output streams to this file instead of returning them. */
  logFile?: string;
  /** Ends the process, and rejects. */
  signal?: AbortSignal;
  /** Once it exits, end what it left running in its group. */
  leaveNothing?: boolean;
  /** Keeps its input open, and hands over each line of its output as it comes. */
  talk?: {
    onStart(child: { write(text: string): void; end(): void }): void;
    onLine(line: string): void;
  };
};

export type Outcome = {
  /** Null when it could not start, or was ended by a signal. */
  exitCode: number | null;
  timedOut: boolean;
  /** The system's code, such as ENOENT, when it could not start. */
  startError: string | null;
  stdout: string;
  stderr: string;
};

function collect(stream: Readable | null, onOverflow: () => void, encoding?: 'latin1'): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream?.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > OUTPUT_BYTES) onOverflow();
    else chunks.push(chunk);
  });
  return () => {
    stream?.destroy();
    return Buffer.concat(chunks).toString(encoding);
  };
}

export function killGroup(pid: number): void {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** The runner's ends of its pseudo-terminals, by pid. node-pty leaves them open across exec, which Node cannot undo. */
const terminalEnds = new Map<number, number>();
let nullDevice: number | undefined;

/** A child's descriptors from 3 on. /dev/null covers each of those ends, through which it could read a pane's frames. */
function overTerminalEnds(): ('ignore' | number)[] {
  const covers: ('ignore' | number)[] = [];
  for (const end of [...terminalEnds.values()].filter(isatty)) {
    nullDevice ??= openSync('/dev/null', 'r');
    covers[end] = nullDevice;
  }
  return Array.from(covers, (cover) => cover ?? 'ignore').slice(3);
}

type Identity = { env: Environment; uid?: number; gid?: number };

/** Switching user also drops every supplementary group. */
function identityFor({ place, cwd, env }: Pick<Spawn, 'place' | 'cwd' | 'env'>): Identity {
  const user = userOf(place) ?? userOf(cwd) ?? userOf(env.HOME);
  return user ? { env: confine(env, user), uid: user.uid, gid: user.gid } : { env };
}

/** It is the writer's, since a script that prints to /dev/stderr opens it again. */
function openLog(path: string, { uid, gid }: Identity): number {
  const log = openToWrite(path, 'a');
  if (uid !== undefined && gid !== undefined && !userOf(path)) fchownSync(log, uid, gid);
  return log;
}

/**
 * A child enters its folder while it is still root, which would carry it past closed folders above. So its user finds the
 * way first, and on Linux holds the place until the child is there.
 */
function startingIn<T>(cwd: string | undefined, { uid, gid }: Identity, begin: (cwd: string | undefined) => T): T {
  if (uid === undefined || gid === undefined) return begin(cwd);
  if (!cwd || cwd === '/') return begin('/');
  if (process.platform !== 'linux') return begin(asUser({ uid, gid }, () => realpathSync(cwd)));
  const held = asUser({ uid, gid }, () => openSync(realpathSync(cwd), O_PATH));
  try {
    return begin(`/proc/self/fd/${held}`);
  } finally {
    closeSync(held);
  }
}

export async function spawn(job: Spawn): Promise<Outcome> {
  const { argv, timeoutMs, cwd, input, encoding, logFile, signal, leaveNothing, talk } = job;
  signal?.throwIfAborted();
  const [program, ...args] = argv;
  const identity = identityFor(job);
  const output = logFile ? openLog(logFile, identity) : 'pipe';
  const stdin = input === undefined && !talk ? 'ignore' : 'pipe';
  let child: ChildProcess;
  try {
    child = startingIn(cwd, identity, (folder) =>
      start(program, args, {
        ...identity,
        env: identity.env as NodeJS.ProcessEnv,
        cwd: folder,
        detached: true,
        stdio: [stdin, output, output, ...overTerminalEnds()],
      }),
    );
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!code || !syscall || syscall === 'spawn') throw error;
    return { exitCode: null, timedOut: false, startError: code, stdout: '', stderr: '' };
  } finally {
    if (typeof output === 'number') closeSync(output);
  }
  // A program that exits without reading its input says why through its exit code.
  const { stdin: toChild } = child;
  toChild?.on('error', () => {});
  if (!talk) toChild?.end(input);

  let ended: 'timeout' | 'other' | null = null;
  const end = (cause: 'timeout' | 'other'): void => {
    ended ??= cause;
    if (child.pid) killGroup(child.pid);
  };
  const abandon = (): void => end('other');
  const stdout = collect(child.stdout, abandon, encoding);
  const stderr = collect(child.stderr, abandon);
  let timer = setTimeout(() => end('timeout'), timeoutMs);
  signal?.addEventListener('abort', abandon);
  if (talk && child.stdout) {
    // A listener that throws, as on a full disk, must end this process and not the runner.
    const guarded = (listen: () => void): void => {
      try {
        listen();
      } catch {
        abandon();
      }
    };
    createInterface(child.stdout).on('line', (line) => guarded(() => talk.onLine(line)));
    guarded(() => talk.onStart({ write: (text) => toChild?.write(text), end: () => toChild?.end() }));
  }

  const startError = await new Promise<string | null>((resolve) => {
    child.once('error', (error: NodeJS.ErrnoException) => resolve(error.code ?? error.message));
    child.once('close', () => resolve(null));
    child.once('exit', () => {
      if (leaveNothing && child.pid) killGroup(child.pid);
      clearTimeout(timer);
      timer = setTimeout(resolve, PIPE_GRACE_MS, null);
    });
  });
  clearTimeout(timer);
  signal?.removeEventListener('abort', abandon);
  const exitCode = ended || startError ? null : child.exitCode;
  const outcome = { exitCode, timedOut: ended === 'timeout', startError, stdout: stdout(), stderr: stderr() };
  signal?.throwIfAborted();
  return outcome;
}

/** It is native code, so a runner whose terminals nobody opens never loads it. */
async function loadPty(): Promise<typeof import('node-pty')> {
  try {
    // On macOS it starts programs through a helper, and some installers drop that file's mode.
    const main = createRequire(import.meta.url).resolve('node-pty');
    const helper = join(main, '../../prebuilds', `${process.platform}-${process.arch}`, 'spawn-helper');
    const mode = statSync(helper, { throwIfNoEntry: false })?.mode;
    if (mode !== undefined && (mode & 0o100) === 0) chmodSync(helper, 0o755);
    return await import('node-pty');
  } catch (error) {
    throw new RunnerProblem(`node-pty does not load on this host. Attach there instead. ${messageOf(error)}`);
  }
}

/** The same in a pseudo-terminal, which hangs up on it should the runner die. Nothing is ever written to it. */
export async function spawnInTerminal(
  { argv: [program, ...args], timeoutMs, ...where }: Pick<Spawn, 'argv' | 'env' | 'timeoutMs' | 'cwd' | 'place'>,
  onOutput: (output: string) => void,
): Promise<void> {
  const child = (await loadPty()).spawn(program, args, { ...identityFor(where), cwd: where.cwd, name: 'xterm' });
  const { fd: end } = child as typeof child & { fd: number };
  const timer = setTimeout(() => killGroup(child.pid), timeoutMs);
  terminalEnds.set(child.pid, end);
  await new Promise((resolve, reject) => {
    child.onExit(resolve);
    child.onData((output) => {
      try {
        onOutput(output);
      } catch (error) {
        killGroup(child.pid);
        reject(error);
      }
    });
  }).finally(() => {
    clearTimeout(timer);
    terminalEnds.delete(child.pid);
  });
}
