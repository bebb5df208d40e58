import type { CardView, DigestView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { currentDigests } from '../digest/read.ts';
import { UNFINISHED } from './card.ts';
import { viewCards } from './views.ts';

type Overview = { needsYou: CardView[]; review: CardView[]; working: number; digests: DigestView[] };

const waitingSince = (card: CardView): number => Date.parse(card.need?.since ?? card.updatedAt);

export async function getOverview({ prisma }: Control, caller: Caller): Promise<Overview> {
  const projects = await membershipsOf(prisma, caller);
  const cards = (await viewCards(prisma, projects, UNFINISHED)).sort((a, b) => waitingSince(a) - waitingSince(b));
  return {
    needsYou: cards.filter(({ column }) => column === 'needs_you'),
    review: cards.filter(({ column }) => column === 'review'),
    working: cards.filter(({ column }) => column === 'working').length,
    digests: await currentDigests(prisma, projects),
  };
}
