import type { CardView, DigestView, SessionView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { currentDigests } from '../digest/read.ts';
import { viewSessions } from '../sessions/views.ts';
import { UNFINISHED } from './card.ts';
import { viewCards } from './views.ts';

type Overview = {
  needsYou: CardView[];
  sessions: SessionView[];
  review: CardView[];
  working: number;
  digests: DigestView[];
};

const waitingSince = (card: CardView): number => Date.parse(card.need?.since ?? card.updatedAt);

const escalatedAt = ({ incident }: SessionView): number => Date.parse(incident?.escalatedAt ?? '');

export async function getOverview(control: Control, caller: Caller): Promise<Overview> {
  const { prisma } = control;
  const projects = await membershipsOf(prisma, caller);
  const cards = (await viewCards(prisma, projects, UNFINISHED)).sort((a, b) => waitingSince(a) - waitingSince(b));
  return {
    needsYou: cards.filter(({ column }) => column === 'needs_you'),
    sessions: (await viewSessions(control, projects))
      .filter(({ type, incident }) => type !== 'round' && incident?.status === 'escalated')
      .sort((a, b) => escalatedAt(a) - escalatedAt(b)),
    review: cards.filter(({ column }) => column === 'review'),
    working: cards.filter(({ column }) => column === 'working').length,
    digests: await currentDigests(control, caller, projects),
  };
}
