import { minutes } from '@steward/core';
import type { Logger } from 'pino';

export type Log = Pick<Logger, 'debug' | 'info' | 'warn' | 'error'>;

/**
 * What may be logged of an unexpected error. Prisma's messages quote the query's arguments above their last line, and
 * other errors carry the offending input as properties, so only that line and the stack's frames are kept.
 */
export function describeFault(error: unknown): { fault: string; frames: string[] } {
  if (!(error instanceof Error)) return { fault: 'A value that is not an Error was thrown', frames: [] };
  const cause = error.message.trim().split('\n').at(-1);
  const frames =
    error.stack
      ?.split(error.message)
      .at(-1)
      ?.match(/(?<=^ {4}at ).+/gm) ?? [];
  return { fault: `${error.name}: ${cause}`, frames };
}

/** For a fault that comes back at every try. */
export function warnOnceAMinute(log: Log): (message: string, error?: unknown) => void {
  const quietUntil = new Map<string, number>();
  return (message, error) => {
    if (Date.now() < (quietUntil.get(message) ?? 0)) return;
    quietUntil.set(message, Date.now() + minutes(1));
    log.warn(error === undefined ? {} : { fault: describeFault(error).fault }, message);
  };
}

/** Prisma's codes for a database that cannot be reached, took too long or hung up. */
const DATABASE_AWAY = ['P1001', 'P1002', 'P1008', 'P1017'];

export const isDatabaseAway = (error: unknown): boolean =>
  error instanceof Error && 'code' in error && DATABASE_AWAY.includes(String(error.code));
