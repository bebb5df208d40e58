/** How a card is named in a chat, by a person and by Steward. */
import { cardPath, gistOf } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { inProjects, type ProjectRef } from '../access/roles.ts';
import type { Line, Span } from '../notify/message.ts';
import { Refusal } from '../refusal.ts';
import { CARD_REF, PROJECT_REF } from '../store.ts';
import { type Asking, projectsNamed } from './asking.ts';

export type NamedCard = { id: string; number: number; title: string; project: ProjectRef };

/** `12`, `#12` or `shop#12`. */
const BY_NUMBER = /^(?:([^#\s]*)#)?(\d{1,7})$/;

/** Null for a word that is neither a number nor the id of a card here. A number that fits no one card is refused. */
export async function cardNamed(asking: Asking, word: string): Promise<NamedCard | null> {
  const [, project = '', number] = BY_NUMBER.exec(word) ?? [];
  const which = number ? { number: Number(number) } : { id: word.toLowerCase() };
  const cards = await asking.control.prisma.card.findMany({
    where: { ...inProjects(projectsNamed(asking, project)), ...which },
    select: { ...CARD_REF.select, project: PROJECT_REF },
    orderBy: { project: { name: 'asc' } },
  });
  const [card, another] = cards;
  if (another) {
    const choices = cards.map((each) => `${each.project.name}#${number}`).join(' or ');
    throw new Refusal('BAD_REQUEST', `Several projects have a card #${number}. Write ${choices}.`);
  }
  if (!card && number) throw new Refusal('NOT_FOUND', `There is no card ${word} here. /tasks lists them.`);
  return card ?? null;
}

/** Begins with what a person would type to name it. */
export function linkToCard({ control, projects }: Asking, { id, number, title, project }: NamedCard): Span {
  const text = `${projects.length > 1 ? project.name : ''}#${number} ${title}`;
  return { text, href: control.origin + cardPath(project, id) };
}

export function cardLine(asking: Asking, card: CardView): Line {
  const state = card.need ? gistOf(card.need.text) : (card.chip?.text ?? 'Draft');
  return [linkToCard(asking, card), ` · ${state}${card.pending ? ' · waiting for its runner' : ''}`];
}
