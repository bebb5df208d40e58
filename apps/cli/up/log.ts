import { format } from 'node:util';
import { describeFault } from '@steward/control';
import type { Logger } from 'pino';
import { makeLog } from '../log.ts';

/** One JSON object a line on stdout, for a supervisor to keep. */
export const openLogStream = (role: string): Logger =>
  makeLog(process.env, (line) => void process.stdout.write(line), { role });

/**
 * Logs what libraries print, since Next writes to stdout, which is for the sign-in link. Errors that nothing caught are
 * logged too and end nothing: one bad request must not leave every agent unwatched for the rest of the night.
 */
export function collectStrays(log: Logger): void {
  const levels = [
    ['log', 'info'],
    ['info', 'info'],
    ['warn', 'warn'],
    ['error', 'error'],
  ] as const;
  for (const [method, level] of levels) {
    console[method] = (...parts: unknown[]): void =>
      log[level](format(...parts.map((part) => (part instanceof Error ? describeFault(part) : part))));
  }
  const record = (error: unknown): void => log.error(describeFault(error), 'An error went unhandled');
  process.on('uncaughtException', record).on('unhandledRejection', record);
}
