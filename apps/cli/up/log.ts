import { join } from 'node:path';
import { format } from 'node:util';
import { describeFault } from '@steward/control';
import { type Logger, pino } from 'pino';
import { createStream } from 'rotating-file-stream';
import { remark } from '../output.ts';

export type LogFile = { log: Logger; path: string; close(): Promise<void> };

const NAME = 'steward.log';

/** Keeps the file that is being written and four before it, of 5 MB each. */
export function openLogFile(home: string): LogFile {
  const folder = join(home, 'logs');
  const file = createStream(NAME, { path: folder, size: '5M', rotate: 4, mode: 0o600 });
  file.on('error', (error) => remark(`Steward goes on without its log, which cannot be written: ${error.message}`));
  return {
    log: pino(
      { base: undefined, timestamp: pino.stdTimeFunctions.isoTime },
      { write: (line) => void (file.writable && file.write(line)) },
    ),
    path: join(folder, NAME),
    close: () => new Promise((resolve) => (file.writable ? file.end(resolve) : resolve())),
  };
}

/** One JSON object a line on stdout, for a supervisor to keep. */
export const openLogStream = (role: string): Logger =>
  pino({ base: { role }, timestamp: pino.stdTimeFunctions.isoTime }, process.stdout);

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
