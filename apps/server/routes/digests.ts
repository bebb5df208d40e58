import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const digestHandlers = {
  digests: {
    get: signedIn.digests.get.handler(returning(features.getDigest)),
    list: signedIn.digests.list.handler(returning(features.listDigests)),
    open: signedIn.digests.open.handler(returning(features.openDigest)),
  },
  away: {
    set: signedIn.away.set.handler(returning(features.setAway)),
    check: signedIn.away.check.handler(returning(features.runChecks)),
  },
};
