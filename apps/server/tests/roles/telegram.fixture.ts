import { ADMINISTRATORS, NO_MEMBER, SIGNED_IN, VIEWERS } from './outcomes.fixture.ts';

/** No session or token stands in for Telegram's signature. */
const ONLY_FROM_TELEGRAM = [403, 403, 403, 403, 403];

export const telegramRoles = (_steward, { here, draft }) => ({
  'telegram.get': [SIGNED_IN],
  'telegram.setBot': [NO_MEMBER, () => ({ token: '123:made-up' })],
  'telegram.removeBot': [NO_MEMBER],
  'telegram.link': [SIGNED_IN],
  'telegram.unlink': [SIGNED_IN],
  'telegram.linkGroup': [ADMINISTRATORS, here],
  'conversations.list': [VIEWERS, here],
  'miniApp.board': [ONLY_FROM_TELEGRAM, () => ({ initData: '' })],
  'miniApp.card': [ONLY_FROM_TELEGRAM, async () => ({ ...(await draft()), initData: '' })],
});
