import { DIFF_LIMITS, LIMITS } from '@steward/core';
import { z } from 'zod';
import { diffPath, diffView } from '../diff-link.ts';
import { commit, filledText, text } from '../fields.ts';
import { byId, route } from './route.ts';
import { cardDetail } from './views/index.ts';

const lineComment = z.object({
  path: diffPath,
  side: z.enum(['old', 'new']).default('new'),
  line: z.int().min(1),
  code: z.string().max(DIFF_LIMITS.lineChars),
  commit,
  uncommitted: z.boolean().default(false),
  text: filledText(LIMITS.messageChars),
});

const review = byId.extend({
  /** How many rounds the card had when it was read. */
  round: z.int().min(1),
  /** A note reaches an agent that is still working, and starts no round. */
  as: z.enum(['feedback', 'note']).default('feedback'),
  remark: text(LIMITS.messageChars).default(''),
  comments: z.array(lineComment).max(DIFF_LIMITS.comments, `holds more than ${DIFF_LIMITS.comments}`),
});
export type ReviewInput = z.output<typeof review>;

export const diffRoutes = {
  diffs: {
    get: route('GET', '/tasks/{id}/diff', 'Fetch a card’s change from its runner, or one whole file of it')
      .input(byId.extend({ file: diffPath.optional() }))
      .output(diffView),
    review: route('POST', '/tasks/{id}/review', 'Send line comments to the agent, as one round of feedback')
      .input(review)
      .output(cardDetail),
  },
};
