import { join } from 'node:path';
import { redact } from '@steward/core';
import { type Logger, pino } from 'pino';
import { createStream } from 'rotating-file-stream';
import { remark } from './output.ts';
import { Problem } from './problem.ts';

export type LogFile = { log: Logger; path: string; close(): Promise<void> };

const NAME = 'steward.log';
const MASK = '[redacted]';
const LEVELS = ['debug', 'info', 'warn', 'error'];
const SECRET_VARIABLE = /SECRET|TOKEN|PASSWORD|_KEY$/;
const SECRET_FIELD = /(secret|token|password|authorization|cookie|sealed\w*)$/i;
/** A shorter one is as likely to be an ordinary word. */
const SECRET_CHARS = 8;

/**
 * Steward's own lines hold no secret, but a library's error may quote one. So each line is searched on its way out: for
 * what this process was given, what has the shape of a secret, and fields named like one.
 */
export function makeLog(env: NodeJS.ProcessEnv, write: (line: string) => void, base?: object): Logger {
  const level = env.STEWARD_LOG_LEVEL || 'info';
  if (!LEVELS.includes(level)) throw new Problem(`STEWARD_LOG_LEVEL must be one of: ${LEVELS.join(', ')}.`);
  const given = Object.entries(env)
    .map(([name, value = '']) => (SECRET_VARIABLE.test(name) ? value.trim() : (URL.parse(value)?.password ?? '')))
    .filter((secret) => secret.length >= SECRET_CHARS);
  const mask = (field: string, value: unknown): unknown => {
    if (SECRET_FIELD.test(field)) return MASK;
    return typeof value === 'string' ? redact(given.reduce((text, one) => text.replaceAll(one, MASK), value)) : value;
  };
  return pino(
    { level, base, timestamp: pino.stdTimeFunctions.isoTime },
    { write: (line) => write(`${JSON.stringify(JSON.parse(line, mask))}\n`) },
  );
}

/** Keeps the file that is being written and four before it, of 5 MB each. */
export function openLogFile(home: string): LogFile {
  const folder = join(home, 'logs');
  const file = createStream(NAME, { path: folder, size: '5M', rotate: 4, mode: 0o600 });
  file.on('error', (error) => remark(`Steward goes on without its log, which cannot be written: ${error.message}`));
  return {
    log: makeLog(process.env, (line) => void (file.writable && file.write(line))),
    path: join(folder, NAME),
    close: () => new Promise((resolve) => (file.writable ? file.end(resolve) : resolve())),
  };
}
