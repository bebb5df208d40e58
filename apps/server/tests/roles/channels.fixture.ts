import { ADMINISTRATORS, SIGNED_IN, VIEWERS } from './outcomes.fixture.ts';

export const channelRoles = (steward, { here }) => {
  // Steward's own address refuses the test, which comes after the role check.
  const webhook = () => ({ ...here(), url: `${steward.url}/api/v1/no-such-hook` });
  const added = async () => (await steward.owner.channels.addWebhook(webhook())).channel;
  return {
    'channels.list': [VIEWERS, here],
    'channels.test': [ADMINISTRATORS, added],
    'channels.remove': [ADMINISTRATORS, added],
    'channels.addWebhook': [ADMINISTRATORS, webhook],
    'channels.preferences': [SIGNED_IN],
    'channels.setQuietHours': [SIGNED_IN, () => ({ quietHours: null })],
    'channels.mute': [VIEWERS, () => ({ ...here(), muted: false })],
  };
};
