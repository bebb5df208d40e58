/** The service that is installed for a home. The secrets that it was told to keep are here, and never in its unit. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { keepFile, readKept } from '../kept-file.ts';

const serviceFile = z.object({
  version: z.literal(1),
  role: z.enum(['runner', 'up']),
  kind: z.enum(['systemd', 'launchd']),
  /** The unit or the property list. */
  file: z.string(),
  /** The variables that were named with --keep. */
  kept: z.record(z.string(), z.string()),
  /** Where `steward up` listens. */
  address: z.object({ host: z.string(), port: z.number() }).optional(),
});
export type Service = z.output<typeof serviceFile>;

export const servicePath = (home: string): string => join(home, 'service.json');

export const readService = (home: string): Service | null =>
  readKept(servicePath(home), serviceFile, 'Delete it, and install the service again.');

export const saveService = (home: string, service: Service): void =>
  keepFile(servicePath(home), JSON.stringify(service));

export const forgetService = (home: string): void => rmSync(servicePath(home), { force: true });

/** The environment as an installed `steward up` has it, so that a later shell means the same database. The shell's own values win. */
export function withServiceSettings(home: string, shell: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const service = readService(home);
  return { ...(service?.role === 'up' && service.kept), ...shell };
}
