import { OPERATORS, SIGNED_IN } from './outcomes.fixture.ts';

export const inboxRoles = (_steward, { here }) => ({
  inbox: [SIGNED_IN],
  'cards.search': [SIGNED_IN, () => ({ query: 'login' })],
  'cards.createSeveral': [OPERATORS, () => ({ ...here(), cards: [{ title: 'A' }], draft: true })],
});
