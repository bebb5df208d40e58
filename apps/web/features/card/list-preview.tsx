import { LIMITS } from '@steward/core';
import { CARDS_AT_ONCE } from '@steward/protocol';
import type { ReactNode } from 'react';
import { TextArea } from '../../ui/fields.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { counted } from '../../ui/text.tsx';
import { type Listed, readList } from './pasted-list.ts';

type Reading = { cards: Listed[]; problem?: string };

export function checkList(text: string): Reading {
  if (text.length > LIMITS.briefChars) {
    return {
      cards: [],
      problem: `is longer than ${LIMITS.briefChars.toLocaleString('en')} characters. Paste it in parts`,
    };
  }
  const cards = readList(text);
  if (cards.length <= CARDS_AT_ONCE) return { cards };
  return {
    cards: [],
    problem: `has ${cards.length} cards, and at most ${CARDS_AT_ONCE} are made at once. Paste it in parts`,
  };
}

type ListPreviewProps = Reading & { text: string; onText: (text: string) => void };

/** The pasted text, which can still be changed, over the cards that it would make. */
export function ListPreview({ text, cards, problem, onText }: ListPreviewProps): ReactNode {
  return (
    <>
      <TextArea
        label="List"
        autoFocus
        data-autofocus
        rows={4}
        className="shrink-0 [&_textarea]:max-h-40"
        hint={`A card for each line, up to ${CARDS_AT_ONCE}. Indented lines are its brief.`}
        value={text}
        problem={problem}
        onValue={onText}
      />
      {cards.length > 0 && (
        <Section level={3} title={counted(cards.length, 'card')}>
          <ol aria-label="Preview" className={ROWS}>
            {cards.map(({ title, brief }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two lines may be the same, and a row has no state.
              <li key={index} className="wrap-anywhere px-3 py-1.5">
                <p className="font-medium">{title}</p>
                {brief && <p className="line-clamp-2 whitespace-pre-line text-soft text-xs">{brief}</p>}
              </li>
            ))}
          </ol>
        </Section>
      )}
    </>
  );
}
