import type { CardDetail } from '@steward/protocol';
import type { ReactNode } from 'react';
import { Markdown } from '../../ui/markdown.tsx';
import { Section } from '../../ui/section.tsx';
import { Time } from '../../ui/time.tsx';
import { Reply } from './reply.tsx';

/** While a card takes an answer or feedback, that is the one box to type in. */
export function Notes({ card }: { card: CardDetail }): ReactNode {
  const { notes, closingNote, verbs } = card;
  const takesOne = verbs.includes('note') && !verbs.includes('answer') && !verbs.includes('feedback');
  const box = <Reply card={takesOne ? card : { ...card, verbs: [] }} verb="note" />;
  if (notes.length === 0 && !closingNote) return box;
  return (
    <>
      <Section level={3} title="Notes">
        <ul className="flex flex-col gap-3">
          {notes.map(({ text, by, at, heard }) => (
            <li key={`${at} ${text}`}>
              <p className="text-faint text-xs">
                {by} · <Time at={at} /> · {heard ? 'given to the agent' : 'not given to the agent yet'}
              </p>
              <Markdown text={text} />
            </li>
          ))}
          {closingNote && (
            <li>
              <p className="text-faint text-xs">{card.chip?.text}</p>
              <Markdown text={closingNote} />
            </li>
          )}
        </ul>
      </Section>
      {box}
    </>
  );
}
