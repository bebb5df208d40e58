/** For a backup that is restored where Steward has another secret. */
import { hostTokenOf } from './first-start.ts';
import { reseal } from './sealed.ts';
import { hashSecret } from './secrets.ts';

/** What a database holds that tells which secret it is kept under. */
export const fingerprintOf = (secret: string): string => hashSecret(hostTokenOf(secret));

/** Works on rows as text, so that it finds what any table has sealed. */
export function rekeyer(from: string, to: string): (rows: string) => string {
  const [old, fresh] = [fingerprintOf(from), fingerprintOf(to)];
  return (rows) => reseal(from, to, rows).replaceAll(old, fresh);
}
