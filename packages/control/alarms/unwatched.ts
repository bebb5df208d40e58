/** What a card or a session says while its runner is out of touch. */
import { type Chip, describeUnwatched, type Unwatched } from '@steward/core';
import type { Prisma } from '@steward/db';
import type { CardView } from '@steward/protocol';
import { iso } from '../store.ts';

export const WATCH_FACTS = { id: true, name: true, laptop: true, revokedAt: true, silentSince: true } as const;
type Facts = Prisma.RunnerGetPayload<{ select: typeof WATCH_FACTS }>;

export function unwatchedOn({ name: runner, laptop, revokedAt, silentSince }: Facts): Unwatched | null {
  const since = silentSince ?? revokedAt;
  return since && { cause: revokedAt ? 'revoked' : laptop ? 'asleep' : 'silent', runner, since: since.getTime() };
}

export const viewUnwatched = (unwatched: Unwatched | null): CardView['unwatched'] =>
  unwatched && { ...unwatched, since: iso(unwatched.since) };

/** What it was last seen doing may no longer be true. That it needed a person still is. */
export function unlessUnwatched<C extends Chip | null>(chip: C, unwatched: Unwatched | null): C | Chip {
  if (!unwatched) return chip;
  if (chip?.tone === 'needs_you') return { text: `${chip.text} · unwatched`, tone: chip.tone };
  return { text: describeUnwatched(unwatched), tone: 'neutral' };
}
