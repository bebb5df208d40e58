import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SECRET_BYTES = 32;
export const SECRET_CHARS = 32;

export const secretPath = (home: string): string => join(home, 'secret');

export function readSecret(home: string): string | undefined {
  const file = secretPath(home);
  const kept = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  return kept.length >= SECRET_CHARS ? kept : undefined;
}

export function saveSecret(home: string, secret: string): string {
  writeFileSync(secretPath(home), `${secret}\n`, { mode: 0o600, flush: true });
  return secret;
}

/** A secret that is lost or cut short is replaced, which signs every browser out, and makes channels ask for their secrets again. */
export const loadSecret = (home: string): string =>
  readSecret(home) ?? saveSecret(home, randomBytes(SECRET_BYTES).toString('hex'));
