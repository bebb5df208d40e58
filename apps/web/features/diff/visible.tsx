import { nameCharacter } from '@steward/core';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { piecesOf, type Token } from './pieces.ts';

type VisibleProps = { text: string; tokens?: Token[]; partner?: string };

function Invisible({ character, endsLine }: { character: string; endsLine: boolean }): ReactNode {
  const lineEnding = endsLine && character === '\r';
  return (
    <span
      title={lineEnding ? 'This line ends with CRLF' : 'An invisible character'}
      className={clsx(
        'mx-px select-none whitespace-nowrap rounded-sm px-0.5',
        lineEnding ? 'bg-hover text-soft' : 'bg-watch-wash text-watch ring-1 ring-watch/50',
      )}
    >
      {lineEnding ? 'CR' : nameCharacter(character)}
    </span>
  );
}

/** Code or a file's name, with a mark in the place of each character that could hide or reorder it. */
export function Visible({ text, tokens, partner }: VisibleProps): ReactNode {
  return piecesOf(text, tokens, partner).map(({ start, className, changed, invisible, text: piece }) => {
    if (invisible) return <Invisible key={start} character={piece} endsLine={start === text.length - 1} />;
    if (!className && !changed) return piece;
    return (
      <span key={start} className={clsx(className, changed && 'changed')}>
        {piece}
      </span>
    );
  });
}
