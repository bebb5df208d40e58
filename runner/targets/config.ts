/** A checkout's `targets` in `runner.yaml`. */
import { hours, minutes } from '@steward/core';
import { listOf } from '@steward/protocol';
import { z } from 'zod';
import { argv, duration, dutyName, expandHome, gitName, namedList } from '../yaml/fields.ts';

const target = z.strictObject(
  {
    name: dutyName,
    ref: gitName.optional(),
    driver: argv
      .refine(([program]) => /^(~?\/|[^/]+$)/.test(program), 'must start with an absolute path, or a name on the PATH')
      .transform(([program, ...args]): [string, ...string[]] => [expandHome(program), ...args.map(expandHome)]),
    review: z.preprocess((names) => (typeof names === 'string' ? [names] : names), listOf(dutyName, 5)),
    every: duration().default(minutes(1)),
    timeout: duration({ maxMs: hours(6) }).default(minutes(30)),
    escalateAfter: duration({ maxMs: hours(24) }).default(minutes(5)),
  },
  'must look like { name: production, driver: [PROGRAM] }',
);
export type TargetConfig = z.output<typeof target>;

export const targets = namedList(target);
