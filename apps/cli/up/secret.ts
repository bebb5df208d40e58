import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SECRET_BYTES = 32;
export const SECRET_CHARS = 32;

/** A secret that is lost or cut short is replaced, which signs every browser out, and makes channels ask for their secrets again. */
export function loadSecret(home: string): string {
  const file = join(home, 'secret');
  const kept = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  if (kept.length >= SECRET_CHARS) return kept;
  const secret = randomBytes(SECRET_BYTES).toString('hex');
  writeFileSync(file, `${secret}\n`, { mode: 0o600 });
  return secret;
}
