import * as features from '@steward/control';
import { anyone, confirming, returning, signedIn } from './binding.ts';

const { telegram } = signedIn;

export const telegramHandlers = {
  telegram: {
    get: telegram.get.handler(returning(features.getTelegram)),
    setBot: telegram.setBot.handler(returning(features.setBot)),
    removeBot: telegram.removeBot.handler(confirming(features.removeBot)),
    link: telegram.link.handler(returning(features.makeChatLink)),
    unlink: telegram.unlink.handler(confirming(features.unlinkChat)),
    linkGroup: telegram.linkGroup.handler(returning(features.makeGroupLink)),
  },
  conversations: { list: signedIn.conversations.list.handler(returning(features.listConversations)) },
  miniApp: {
    board: anyone.miniApp.board.handler(({ context, input }) => features.readMiniBoard(context.control, input)),
    card: anyone.miniApp.card.handler(({ context, input }) => features.readMiniCard(context.control, input)),
  },
};
