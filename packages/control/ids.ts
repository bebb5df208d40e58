import { randomInt } from 'node:crypto';

/** Without the characters that are mistaken for one another: 0 and o, 1, i and l. */
const LETTERS = 'abcdefghjkmnpqrstuvwxyz';
const LETTERS_AND_DIGITS = `${LETTERS}23456789`;

const pick = (alphabet: string): string => alphabet.charAt(randomInt(alphabet.length));

/** Starts with a letter, so that nothing reads it as a number or an option. */
export const newId = (length = 16): string =>
  pick(LETTERS) + Array.from({ length: length - 1 }, () => pick(LETTERS_AND_DIGITS)).join('');

/** People type these. */
export const newCardId = (): string => newId(8);
