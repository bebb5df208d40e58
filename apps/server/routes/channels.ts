import * as features from '@steward/control';
import { confirming, returning, signedIn } from './binding.ts';

const { channels } = signedIn;

export const channelHandlers = {
  channels: {
    list: channels.list.handler(returning(features.listChannels)),
    test: channels.test.handler(confirming(features.testChannel)),
    remove: channels.remove.handler(confirming(features.removeChannel)),
    addWebhook: channels.addWebhook.handler(returning(features.addWebhook)),
    preferences: channels.preferences.handler(returning(features.getPreferences)),
    setQuietHours: channels.setQuietHours.handler(returning(features.setQuietHours)),
    mute: channels.mute.handler(returning(features.muteProject)),
  },
};
