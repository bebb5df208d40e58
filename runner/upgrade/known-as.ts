import { z } from 'zod';
import { readIfPresent } from '../host/files.ts';
import { Home } from '../host/home.ts';

/** By which a control plane knows a host that is paired again. The journal is only read, since a runner may have it open. */
export function journalIdIn(root: string): string | undefined {
  const [header = ''] = readIfPresent(new Home(root).journal)?.toString().split('\n', 1) ?? [];
  try {
    return z.object({ id: z.string() }).parse(JSON.parse(header)).id;
  } catch {
    return undefined;
  }
}
