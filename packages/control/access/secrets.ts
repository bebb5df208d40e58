import { createHash, createHmac, randomBytes } from 'node:crypto';

export const newSecret = (): string => randomBytes(32).toString('base64url');

/** Secrets are long and random, so a fast hash without a salt is enough. */
export const hashSecret = (secret: string): string => createHash('sha256').update(secret).digest('hex');

/** The same at every start, and of no use for finding `secret` or what it yields for another purpose. */
export const deriveSecret = (secret: string, purpose: string): string =>
  createHmac('sha256', secret).update(purpose).digest('base64url');
