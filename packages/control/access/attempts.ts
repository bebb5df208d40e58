/** Slows down guessing at the ways in. The counts are rows, so a limit holds across servers and restarts. */
import { type Instant, minutes } from '@steward/core';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';
import { Refusal } from '../refusal.ts';

export const ATTEMPT_WINDOW_MS = minutes(1);

/** How many attempts one address may fail in a window. */
const DOORS = {
  password: { failures: 20, name: 'sign-in attempts' },
  link: { failures: 20, name: 'sign-in links that do not work' },
  invitation: { failures: 20, name: 'invitations that do not work' },
  pairing: { failures: 10, name: 'pairing codes that do not work' },
};

export type Attempt = { door: keyof typeof DOORS; address: string; now?: Instant };

/**
 * `attempt` has failed when it throws or gives null. It is counted before it runs, so that many at once cannot all get
 * in under the limit, and the count is taken back when it succeeds. Do not call this inside a transaction.
 */
export async function limitAttempts<T>(
  { prisma, log }: Control,
  { door, address, now = Date.now() }: Attempt,
  attempt: () => Promise<T>,
): Promise<T> {
  const { failures, name } = DOORS[door];
  const key = `${door} ${address}`;
  const over = now - ATTEMPT_WINDOW_MS;
  const [{ count, began }] = await prisma.$queryRaw<[{ count: number; began: bigint }]>`
    INSERT INTO "RateLimit" AS kept (id, key, count, "lastRequest") VALUES (${newId()}, ${key}, 1, ${now})
    ON CONFLICT (key) DO UPDATE SET
      count = CASE WHEN kept."lastRequest" <= ${over} THEN 1 ELSE kept.count + 1 END,
      "lastRequest" = CASE WHEN kept."lastRequest" <= ${over} THEN ${now} ELSE kept."lastRequest" END
    RETURNING count, "lastRequest" AS began`;
  if (count === failures + 1) log.warn({ door, address }, 'An address has failed too often, and must wait');
  if (count > failures) throw new Refusal('TOO_MANY_REQUESTS', `Too many ${name}. Wait a minute, then try again.`);

  const result = await attempt();
  if (result !== null) {
    await prisma.rateLimit.updateMany({ where: { key, lastRequest: began }, data: { count: { decrement: 1 } } });
  }
  return result;
}
