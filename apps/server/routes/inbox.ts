import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const inboxHandlers = {
  inbox: signedIn.inbox.handler(returning(features.getInbox)),
  cards: {
    search: signedIn.cards.search.handler(returning(features.searchCards)),
    createSeveral: signedIn.cards.createSeveral.handler(returning(features.createCards)),
  },
};
