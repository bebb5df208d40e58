/** Characters that can make a command read as another. */

const EMOJI_STYLE = /(?<=\p{Extended_Pictographic})\uFE0F/gu;
/** What takes no room or moves other text, and every space but the plain one. */
const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFD]/gu;
/** These reorder the punctuation and digits around them, with no control character. */
const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
const LOOK_ALIKE = String.raw`[\p{Script=Cyrillic}\p{Script=Greek}]`;
const MIXED_WORD = new RegExp(`[A-Za-z]${LOOK_ALIKE}|${LOOK_ALIKE}[A-Za-z]`, 'u');

const codeOf = (character: string): string =>
  `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`;

export const spellOutHidden = (text: string): string => text.replace(EMOJI_STYLE, '').replace(HIDDEN, codeOf);

/** Claude Code spells out hidden characters itself, in the same way. */
export const couldMislead = (text: string): boolean =>
  /<U\+[\dA-F]{4,6}>/.test(spellOutHidden(text)) || RIGHT_TO_LEFT.test(text) || MIXED_WORD.test(text);
