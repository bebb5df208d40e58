/** The host's processes: from /proc where there is one, and from one `ps` elsewhere. Nothing here sends a signal. */
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { Environment } from '@steward/agents';
import { seconds } from '@steward/core';
import { spawn } from './spawn.ts';

const HAS_PROC = existsSync('/proc/self/stat');
/** Of another process's environment, only where its agent keeps its files is of any use. */
const FOLDER_VARIABLES = /^(HOME|CLAUDE_CONFIG_DIR|CODEX_HOME)=(.*)$/s;

export type Process = {
  pid: number;
  parent: number;
  /** With the pid, tells it from any later process. */
  started: string;
  /** It is not stopped, and what is typed in its terminal goes to it. */
  inForeground: boolean;
  argv: () => string[];
};

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function fromProc(pid: number): Process[] {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state = '', parent, group, , , foregroundGroup] = fields;
  if (!stat || state === 'Z') return [];
  const inForeground = group === foregroundGroup && !/[Tt]/.test(state);
  const argv = (): string[] => readProc(pid, 'cmdline').replace(/\0+$/, '').split('\0');
  return [{ pid, parent: Number(parent), started: fields[19] ?? '', inForeground, argv }];
}

export async function fromPs(env: Environment, pid?: number): Promise<Process[]> {
  const columns = ['pid', 'ppid', 'stat', 'lstart', 'args'].flatMap((column) => ['-o', `${column}=`]);
  const which = pid ? ['-p', String(pid)] : ['-A'];
  const outcome = await spawn({
    argv: ['ps', '-ww', ...which, ...columns],
    env: { PATH: env.PATH ?? '', LC_ALL: 'C', TZ: 'UTC' },
    timeoutMs: seconds(5),
  });
  if (outcome.exitCode === null) throw new Error('ps gave no answer');
  return outcome.stdout.split('\n').flatMap((line) => {
    const [id, parent, state, ...rest] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    const inForeground = state.includes('+') && !state.startsWith('T');
    return [
      {
        pid: Number(id),
        parent: Number(parent),
        started: rest.slice(0, 5).join(' '),
        inForeground,
        argv: () => rest.slice(5),
      },
    ];
  });
}

export async function allProcesses(env: Environment): Promise<Process[]> {
  return HAS_PROC ? readdirSync('/proc').map(Number).filter(Number.isInteger).flatMap(fromProc) : fromPs(env);
}

export async function processOf(pid: number, env: Environment): Promise<Process | undefined> {
  return (HAS_PROC ? fromProc(pid) : await fromPs(env, pid))[0];
}

/** The same process as it is now, or null when it has ended. */
export async function lookAgain({ pid, started }: Process, env: Environment): Promise<Process | null> {
  const now = await processOf(pid, env);
  return now?.started === started ? now : null;
}

/** Null where the system does not say. */
export function folderOf({ pid }: Process): string | null {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return null;
  }
}

/** Null where the system does not say. */
export function agentFoldersOf({ pid }: Process): Environment | null {
  const settings = readProc(pid, 'environ')
    .split('\0')
    .flatMap((setting) => {
      const [, name, value = ''] = setting.match(FOLDER_VARIABLES) ?? [];
      return name ? [[name, value]] : [];
    });
  return settings.length > 0 ? Object.fromEntries(settings) : null;
}
