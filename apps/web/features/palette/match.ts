const plain = (text: string): string =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '');

export const wordsOf = (search: string): string[] => plain(search).split(/\s+/).filter(Boolean);

export const holdsAll = (text: string, words: string[]): boolean => {
  const lower = plain(text);
  return words.every((word) => lower.includes(word));
};

type Offer = { words: string; group: string; quiet?: boolean };

/**
 * Those in which each typed word begins a word, with the one that begins as typed first, so that "shop" goes to the
 * project and does not pause it. A number means a card, though the open card's verbs hold one too.
 */
export function offered<Entry extends Offer>(entries: Entry[], search: string): Entry[] {
  const typed = wordsOf(search);
  if (typed.length === 0) return entries.filter(({ quiet }) => !quiet);
  if (/^#?\d+$/.test(search.trim())) return entries.filter(({ words }) => words === search.trim());
  const spaced = (text: string): string => ` ${text.replace(/[-_.]/g, ' ')}`;
  const fitting = entries.filter(({ words }) => holdsAll(spaced(words), typed.map(spaced)));
  const leads = ({ words }: Entry): number => Number(words.toLowerCase().startsWith(typed.join(' ')));
  return fitting.sort((a, b) => leads(b) - leads(a));
}
