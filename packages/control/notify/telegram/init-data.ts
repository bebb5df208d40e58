/** Telegram's word, signed with the bot's token, for who has opened its Mini App. */
import { createHmac, timingSafeEqual } from 'node:crypto';
import { hours, type Instant, minutes, seconds } from '@steward/core';
import { z } from 'zod';

const GOOD_FOR_MS = hours(1);
const CLOCK_SKEW_MS = minutes(1);

const person = z.object({ id: z.int().positive() });

const hmac = (key: Buffer | string, text: string): Buffer => createHmac('sha256', key).update(text).digest();

function idIn(user: string | null): number | undefined {
  try {
    return person.parse(JSON.parse(user ?? '')).id;
  } catch {
    return undefined;
  }
}

/** The Telegram id of the person, or why it proves nothing. */
export function readInitData(initData: string, token: string, now: Instant): number | 'unsigned' | 'expired' {
  const fields = new URLSearchParams(initData);
  const hash = fields.get('hash') ?? '';
  if (new Set(fields.keys()).size < fields.size || !/^[0-9a-f]{64}$/.test(hash)) return 'unsigned';
  fields.delete('hash');
  fields.sort();
  const signed = [...fields].map(([key, value]) => `${key}=${value}`).join('\n');
  if (!timingSafeEqual(hmac(hmac('WebAppData', token), signed), Buffer.from(hash, 'hex'))) return 'unsigned';
  const ageMs = now - seconds(Number(fields.get('auth_date')));
  if (!(ageMs >= -CLOCK_SKEW_MS && ageMs <= GOOD_FOR_MS)) return 'expired';
  return idIn(fields.get('user')) ?? 'unsigned';
}
