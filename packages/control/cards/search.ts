import type { Prisma } from '@steward/db';
import { CARDS_FOUND, type FoundCard } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, membershipsOf } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { containing } from '../store.ts';
import { loadCards, UNFINISHED } from './card.ts';
import { standingOf } from './standing.ts';

/** `12`, `#12`, `shop#12` or `shop #12`. Nine digits fit the column. */
const REFERENCE = /^(?:([^\s#]+)\s*#|#)?(\d{1,9})$/;

function named(query: string): Prisma.CardWhereInput {
  const [, project, number] = REFERENCE.exec(query) ?? [];
  if (!number) return { id: query.toLowerCase() };
  return { number: Number(number), ...(project && { project: { name: containing(project) } }) };
}

const mentioning = (query: string): Prisma.CardWhereInput[] =>
  query.split(/\s+/).map((word) => ({ OR: [{ title: containing(word) }, { project: { name: containing(word) } }] }));

/** Cards that the query names, then open cards with all of its words, then closed ones; the latest first in each. */
export async function searchCards({ prisma }: Control, caller: Caller, input: { query: string }): Promise<FoundCard[]> {
  const query = input.query.trim();
  const mine = inProjects(await membershipsOf(prisma, caller));
  const AND = mentioning(query);
  const ids: string[] = [];
  for (const where of [named(query), { AND, ...UNFINISHED }, { AND }]) {
    const rows = await prisma.card.findMany({
      where: { AND: [mine, where, { id: { notIn: ids } }] },
      select: { id: true },
      orderBy: [{ updatedAt: 'desc' }, { number: 'desc' }],
      take: CARDS_FOUND - ids.length,
    });
    ids.push(...rows.map(({ id }) => id));
    if (ids.length === CARDS_FOUND) break;
  }
  const cards = await loadCards(prisma, { id: { in: ids } });
  return cards
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map((card) => {
      const { id, number, project, fields } = card;
      return { id, number, project, title: fields.title, column: standingOf(card).column };
    });
}
