/** The last reports of runs that ended while the runner was away. Without one, a good run would look like a death. */
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { encodeJson } from '@steward/protocol';
import { replaceFile } from '../host/files.ts';
import type { Home } from '../host/home.ts';
import { messageOf } from '../host/problem.ts';
import { readStored } from '../host/stored.ts';
import type { Parts } from '../parts.ts';
import { type RunReport, runReport } from './report.ts';

const MOST_REPORTS = 1000;

const folderIn = (home: Home): string => join(home.state, 'runs');

/** In the order in which their runs ended. */
function filesIn(home: Home): string[] {
  const names = existsSync(folderIn(home)) ? readdirSync(folderIn(home)) : [];
  return names.flatMap((name) => (name.endsWith('.json') ? join(folderIn(home), name) : [])).sort();
}

export function leaveReport(home: Home, report: RunReport): void {
  for (const oldest of filesIn(home).slice(0, 1 - MOST_REPORTS)) rmSync(oldest, { force: true });
  replaceFile(join(folderIn(home), `${report.run.endedAt}-${report.run.id}.json`), encodeJson(runReport, report));
}

export async function takeLeftReports(
  { home, log }: Parts,
  hear: (report: RunReport) => Promise<unknown>,
): Promise<void> {
  for (const file of filesIn(home)) {
    let report: RunReport | null = null;
    try {
      report = readStored(file, runReport);
    } catch (error) {
      log.error({ cause: messageOf(error) }, 'a run’s last report was dropped');
    }
    if (report) await hear(report);
    rmSync(file, { force: true });
  }
}
