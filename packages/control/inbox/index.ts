export { createCards } from '../cards/cards.ts';
export { searchCards } from '../cards/search.ts';
export { getInbox } from './inbox.ts';
