import type { Prisma } from '@steward/db';
import type { DigestView } from '@steward/protocol';
import { iso, PROJECT_REF } from '../store.ts';
import { digestContent } from './compose.ts';

export const WITH_PROJECT = { project: PROJECT_REF } as const;
export type StoredDigest = Prisma.DigestGetPayload<{ include: typeof WITH_PROJECT }>;

/** To its reader, a bridge is simply the day's digest. */
export const viewDigest = ({ id, kind, project, zone, summary, from, to, content }: StoredDigest): DigestView => ({
  ...{ id, project, zone, summary, preview: false, from: iso(from), to: iso(to) },
  kind: kind === 'away' ? kind : 'daily',
  ...digestContent.parse(content),
});
