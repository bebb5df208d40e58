import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const digestHandlers = {
  digests: { get: signedIn.digests.get.handler(returning(features.getDigest)) },
};
