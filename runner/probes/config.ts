/** A checkout's `probes` in `runner.yaml`. */
import { hours, minutes } from '@steward/core';
import { hostPath } from '@steward/protocol';
import { z } from 'zod';
import { argv, duration, dutyName, expandHome, flag, namedList } from '../yaml/fields.ts';

const probe = z
  .strictObject(
    {
      name: dutyName,
      argv: argv.optional(),
      timeout: duration({ maxMs: hours(1) }).optional(),
      file: hostPath.transform(expandHome).optional(),
      maxAge: duration().optional(),
      every: duration().default(minutes(5)),
      monitorOnly: flag(false),
      cooldown: duration({ maxMs: hours(24) }).default(minutes(15)),
    },
    'must look like { name: site, argv: [curl, -fsS, ADDRESS] }',
  )
  .transform(({ argv, timeout, file, maxAge, ...common }, context) => {
    if (argv && !file && !maxAge) return { ...common, check: { argv, timeoutMs: timeout ?? minutes(1) } };
    if (file && maxAge && !argv && !timeout) return { ...common, check: { file, maxAgeMs: maxAge } };
    context.addIssue('needs either argv (with a timeout, if you like), or file with maxAge');
    return z.NEVER;
  });
export type ProbeConfig = z.output<typeof probe>;

export const probes = namedList(probe);
