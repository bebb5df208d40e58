/** Secrets that Steward must use again, such as a bot's token. The key is never in the database. */
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const VERSION = 'v1';
const CIPHER = 'aes-256-gcm';
const TAG = { authTagLength: 16 };

const keyFrom = (secret: string): Buffer => Buffer.from(hkdfSync('sha256', secret, '', 'steward sealed', 32));

export function seal(secret: string, text: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, keyFrom(secret), nonce, TAG);
  const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
  return [VERSION, ...[nonce, body, cipher.getAuthTag()].map((part) => part.toString('base64url'))].join('.');
}

/** Null when it was sealed under another secret, or has been changed. */
export function unseal(secret: string, sealed: string): string | null {
  const [version, ...parts] = sealed.split('.');
  const [nonce, body, tag] = parts.map((part) => Buffer.from(part, 'base64url'));
  if (version !== VERSION || !nonce || !body || !tag) return null;
  try {
    const decipher = createDecipheriv(CIPHER, keyFrom(secret), nonce, TAG).setAuthTag(tag);
    return Buffer.concat([decipher.update(body), decipher.final()]).toString('utf8');
  } catch {
    return null;
  }
}

/** Seals again, under `to`, whatever in `text` was sealed under `from`. What only looks sealed does not open, and stays. */
export const reseal = (from: string, to: string, text: string): string =>
  text.replace(/\bv1\.[\w-]{16}\.[\w-]*\.[\w-]{22}/g, (sealed) => {
    const opened = unseal(from, sealed);
    return opened === null ? sealed : seal(to, opened);
  });
