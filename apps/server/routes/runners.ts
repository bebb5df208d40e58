import * as features from '@steward/control';
import { anyone, returning, signedIn } from './binding.ts';

const { runners, pairings } = signedIn;

export const runnerHandlers = {
  runners: {
    list: runners.list.handler(returning(features.listRunners)),
    pair: anyone.runners.pair.handler(({ context: { control, address }, input }) =>
      features.limitAttempts(control, { door: 'pairing', address }, () => features.pairRunner(control, input)),
    ),
    set: runners.set.handler(returning(features.setRunner)),
    drain: runners.drain.handler(returning(features.drainRunner)),
    undrain: runners.undrain.handler(returning(features.undrainRunner)),
    upgrade: runners.upgrade.handler(returning(features.upgradeRunner)),
    revoke: runners.revoke.handler(returning(features.revokeRunner)),
    remove: runners.remove.handler(returning(features.removeRunner)),
    removeCheckout: runners.removeCheckout.handler(returning(features.removeCheckout)),
  },
  pairings: {
    create: pairings.create.handler(({ context: { control, caller, serverUrl }, input }) =>
      features.createPairing(control, caller, { ...input, serverUrl }),
    ),
    get: pairings.get.handler(returning(features.getPairing)),
  },
};
