/** A line of code, cut into the pieces that are drawn differently. */
import { splitAtInvisible } from '@steward/core';

export type Token = { text: string; className?: string };
export type Piece = Token & { start: number; changed: boolean; invisible: boolean };

/** The stretch in which a line differs from its partner, in whole words. Empty when little of the line is left. */
function changedStretch(text: string, partner: string): [number, number] {
  const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{M}\p{N}_]+|[\s\S]/gu) ?? [];
  const [own, other] = [wordsOf(text), wordsOf(partner)];
  const shortest = Math.min(own.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shortest && own[head] === other[head]) head++;
  while (head + tail < shortest && own.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const [from, to] = [own.slice(0, head).join('').length, own.slice(0, own.length - tail).join('').length];
  return (text.slice(0, from) + text.slice(to)).trim() === '' ? [0, 0] : [from, to];
}

/** `tokens` spell out `text`, or are absent. */
export function piecesOf(text: string, tokens: Token[] = [{ text }], partner?: string): Piece[] {
  const [from, to] = partner === undefined ? [0, 0] : changedStretch(text, partner);
  const pieces: Piece[] = [];
  let start = 0;
  for (const { text: token, className } of tokens) {
    splitAtInvisible(token).forEach((part, index) => {
      const [early, late] = [Math.max(from - start, 0), Math.max(to - start, 0)];
      [part.slice(0, early), part.slice(early, late), part.slice(late)].forEach((piece, third) => {
        if (piece) pieces.push({ text: piece, className, start, changed: third === 1, invisible: index % 2 === 1 });
        start += piece.length;
      });
    });
  }
  return pieces;
}
