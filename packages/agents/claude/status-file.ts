import path from 'node:path';
import { namesIn, readJson, readSmallFile } from '../json-files.ts';
import { type SessionStatus, sessionStatus } from './formats.ts';

/** Where a process's start time is in /proc/PID/stat, counted from after its name. */
const START_TIME_FIELD = 19;

/** A killed CLI leaves its file behind, and its pid may since have gone to another process. */
function isLive({ pid, procStart }: SessionStatus): boolean {
  if (!pid || pid < 0) return false;
  const stat = readSmallFile(`/proc/${pid}/stat`);
  if (stat !== null) {
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] !== 'Z' && (!procStart || fields[START_TIME_FIELD] === procStart);
  }
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export const statusFileOf = (configFolder: string, pid: number): string =>
  path.join(configFolder, 'sessions', `${pid}.json`);

/** Finds a session's status by the pane's pid or, when that is a wrapper's, by one of the session's ids. */
export function followStatus(
  configFolder: string,
): (pid: number, sessionIds: Set<string>) => Promise<SessionStatus | undefined> {
  const folder = path.join(configFolder, 'sessions');
  let wrapped: { pid: number; name: string } | null = null;

  async function statusIn(name: string): Promise<SessionStatus | undefined> {
    const { data } = sessionStatus.safeParse(await readJson(path.join(folder, name)));
    return data && isLive(data) ? data : undefined;
  }

  return async function find(pid: number, sessionIds: Set<string>): Promise<SessionStatus | undefined> {
    const known = await statusIn(wrapped?.pid === pid ? wrapped.name : `${pid}.json`);
    if (known || sessionIds.size === 0) return known;
    for (const name of (await namesIn(folder)).filter((candidate) => candidate.endsWith('.json'))) {
      const status = await statusIn(name);
      if (!status?.sessionId || !sessionIds.has(status.sessionId)) continue;
      wrapped = { pid, name };
      return status;
    }
    return undefined;
  };
}
