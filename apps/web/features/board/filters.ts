import { AGENT_NAMES, AGENT_WORDS, type AgentName } from '@steward/core';
import type { CardView } from '@steward/protocol';
import { holdsAll, wordsOf } from '../palette/match.ts';

type Choice = { words: string; fits: (card: CardView, agent: AgentName) => boolean };

/** Each filter, and each of its choices, by its name in the address. */
export const CHOICES: Record<'agent' | 'priority' | 'state', Record<string, Choice>> = {
  agent: Object.fromEntries(
    AGENT_NAMES.map((name): [string, Choice] => [
      name,
      { words: AGENT_WORDS[name], fits: (card, agent) => (card.agent ?? agent) === name },
    ]),
  ),
  priority: {
    high: { words: 'High', fits: ({ priority }) => priority > 0 },
    normal: { words: 'Normal', fits: ({ priority }) => priority === 0 },
    low: { words: 'Low', fits: ({ priority }) => priority < 0 },
  },
  state: {
    stuck: {
      words: 'Stuck',
      fits: ({ status, column, chip }) => status === 'running' && (column === 'needs_you' || chip?.tone === 'steward'),
    },
    queued: { words: 'Queued', fits: ({ status }) => status === 'queued' },
    pull_request: { words: 'Has a PR', fits: ({ pullRequest }) => pullRequest !== null },
    cancelled: { words: 'Cancelled', fits: ({ status }) => status === 'cancelled' },
  },
};
export const FILTER_NAMES = ['agent', 'priority', 'state'] as const;

/** Empty where nothing is chosen. */
export type Filters = Record<'search' | (typeof FILTER_NAMES)[number], string>;

/** `#12` is that card alone. Any other word may be anywhere in what its tile says or in its branch, or be its id. */
function mentions(card: CardView, words: string[]): boolean {
  const text = [card.number, card.title, card.chip?.text, card.need?.text, card.branch].join('\n');
  return words.every(
    (word) => (/^#\d+$/.test(word) && word === `#${card.number}`) || word === card.id || holdsAll(text, [word]),
  );
}

export function matching(cards: CardView[], filters: Filters, agent: AgentName): CardView[] {
  const words = wordsOf(filters.search);
  const chosen = FILTER_NAMES.flatMap((name) => CHOICES[name][filters[name]] ?? []);
  return cards.filter((card) => chosen.every(({ fits }) => fits(card, agent)) && mentions(card, words));
}
