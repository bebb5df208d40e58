/** `execution` in `runner.yaml`. */
import { line, listOf } from '@steward/protocol';
import { z } from 'zod';
import { absolutePath } from '../yaml/fields.ts';

const ownUser = z.strictObject(
  {
    user: line(32).regex(/^[A-Za-z_][\w.-]*$/, 'must be the name of a Unix user'),
    env: listOf(line(255).regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable, without its value'), 200),
    workRoot: absolutePath.optional(),
  },
  'must be same-user, or look like { user: steward-agent }',
);
export type OwnUser = z.output<typeof ownUser>;

/** Null is `same-user`. Not a union, whose complaint would not say which field is wrong. */
export const execution = z.preprocess(
  (value) => (value === 'same-user' ? null : (value ?? undefined)),
  ownUser.nullish(),
);

export const NEEDS_EXECUTION =
  'acts with no person there, so say whose authority agents have. Add "execution: { user: NAME }" at the top, or "execution: same-user" to accept that they have the runner’s';
