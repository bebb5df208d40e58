import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

const { push } = signedIn;

export const pushHandlers = {
  push: {
    get: push.get.handler(returning(features.getPush)),
    subscribe: push.subscribe.handler(returning(features.subscribeDevice)),
  },
};
