/** Whether this host has what a night of work needs: its programs, and room on the disk. */
import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Environment } from '@steward/agents';
import { DISK_BYTES, describeFreeSpace } from '@steward/core';
import type { Check } from '@steward/protocol';
import { findProgram } from '../host/environment.ts';
import { messageOf } from '../host/problem.ts';

export async function checkPrograms(env: Environment): Promise<Check> {
  const name = 'Programs';
  const missing: string[] = [];
  for (const program of ['tmux', 'git']) if (!(await findProgram(program, env))) missing.push(program);
  if (missing.length === 0) return { name, ok: true, text: 'Both tmux and git are installed.' };
  const install = `${process.platform === 'darwin' ? 'brew' : 'sudo apt'} install ${missing.join(' ')}`;
  return { name, ok: false, text: `Cannot find ${missing.join(' or ')} on the PATH. Run \`${install}\`.` };
}

const nearestFolder = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestFolder(dirname(path));

export function judgeDisk(freeBytes: number): Check {
  const [name, free] = ['Disk', describeFreeSpace(freeBytes)];
  if (freeBytes >= DISK_BYTES.low) return { name, ok: true, text: `${free} is free.` };
  return { name, ok: false, text: `Only ${free} is free. Make room, or close cards so that their worktrees go.` };
}

export async function checkDisk(folder: string): Promise<Check> {
  try {
    const { bavail, bsize } = await statfs(nearestFolder(folder));
    return judgeDisk(bavail * bsize);
  } catch (error) {
    return {
      name: 'Disk',
      ok: false,
      text: `Cannot tell how much is free (${messageOf(error)}). Look with \`df -h\`.`,
    };
  }
}
