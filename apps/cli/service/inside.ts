/** What is different for a Steward that systemd or launchd has started. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { keepFile } from '../kept-file.ts';
import { remark } from '../output.ts';
import { Problem } from '../problem.ts';
import { readService, type Service } from './record.ts';

/** A problem that starting again cannot cure. */
export class ForGood extends Problem {}

export function serviceKind(): Service['kind'] | null {
  const kind = process.env.STEWARD_SERVICE;
  return kind === 'systemd' || kind === 'launchd' ? kind : null;
}

const lastWordsPath = (home: string): string => join(home, 'logs/service-stopped.txt');

/** Why the service last stopped by itself, for a terminal, which sees none of its output. */
export const lastWordsOf = (home: string): string | null =>
  existsSync(lastWordsPath(home)) ? readFileSync(lastWordsPath(home), 'utf8') : null;

export const forgetLastWords = (home: string): void => rmSync(lastWordsPath(home), { force: true });

/** Outside a service, this only does the work. */
export async function asService(home: string, work: () => Promise<void>): Promise<void> {
  if (!serviceKind()) return work();
  try {
    Object.assign(process.env, readService(home)?.kept);
    await work();
    forgetLastWords(home);
  } catch (error) {
    keepFile(lastWordsPath(home), (error as Error).message);
    // The only exit that launchd does not answer with a restart is a success.
    if (!(error instanceof ForGood)) throw error;
    remark(error.message);
  }
}
