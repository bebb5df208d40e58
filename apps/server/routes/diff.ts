import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const diffHandlers = {
  diffs: {
    get: signedIn.diffs.get.handler(returning(features.getDiff)),
    review: signedIn.diffs.review.handler(returning(features.sendReview)),
  },
};
