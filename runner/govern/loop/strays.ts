/** What a run started and left behind: a killed agent's tool shells, a maker's background job, a gate that outlived Steward. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Environment } from '@steward/agents';
import { seconds } from '@steward/core';
import { spawn } from '../../host/spawn.ts';

const MARK = 'GOVERNED_RUN';
/** One of them may start another while they are being ended. */
const SWEEPS = 5;

/** Every process that descends from this environment can be found again, whatever group it moves to. */
export const marked = (env: Environment, id: string): Environment => ({ ...env, [MARK]: id });

function carries(pid: string, mark: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0').includes(mark);
  } catch {
    return false;
  }
}

async function straysOf(mark: string, env: Environment): Promise<number[]> {
  if (existsSync('/proc/self/environ')) {
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name) && carries(name, mark))
      .map(Number);
  }
  const { stdout } = await spawn({ argv: ['ps', '-AEww', '-o', 'pid=', '-o', 'command='], env, timeoutMs: seconds(5) });
  return stdout.split('\n').flatMap((line) => (line.split(' ').includes(mark) ? [Number.parseInt(line, 10)] : []));
}

export async function endStrays(id: string, env: Environment): Promise<void> {
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const strays = (await straysOf(`${MARK}=${id}`, env)).filter((pid) => pid > 1 && pid !== process.pid);
    if (strays.length === 0) return;
    for (const pid of strays) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It has ended already.
      }
    }
  }
}
