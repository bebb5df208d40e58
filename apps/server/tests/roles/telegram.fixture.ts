import { ADMINISTRATORS, NO_MEMBER, SIGNED_IN } from './outcomes.fixture.ts';

export const telegramRoles = (_steward, { here }) => ({
  'telegram.get': [SIGNED_IN],
  'telegram.setBot': [NO_MEMBER, () => ({ token: '123:made-up' })],
  'telegram.removeBot': [NO_MEMBER],
  'telegram.link': [SIGNED_IN],
  'telegram.unlink': [SIGNED_IN],
  'telegram.linkGroup': [ADMINISTRATORS, here],
});
