import { makePushBrowser } from '@steward/testkit';
import { SIGNED_IN, VIEWERS } from './outcomes.fixture.ts';

export const nightRoles = (steward, { here }) => ({
  night: [VIEWERS, here],
  'push.get': [SIGNED_IN],
  'push.subscribe': [
    SIGNED_IN,
    () => {
      steward.control.pushHosts = [steward.url];
      return makePushBrowser(steward.url).subscription;
    },
  ],
});
