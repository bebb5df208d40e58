/** `commands` in `runner.yaml`: what people may run on this host from a chat. */
import { isAbsolute } from 'node:path';
import { seconds } from '@steward/core';
import { OWN_COMMANDS, ownCommand } from '@steward/protocol';
import { z } from 'zod';
import { argv, duration, expandHome, namedList } from '../yaml/fields.ts';

const command = z.strictObject(
  {
    ...ownCommand.shape,
    argv: argv
      .transform(([program, ...rest]): [string, ...string[]] => [expandHome(program), ...rest])
      .refine(
        ([program]) => isAbsolute(program) || !program.includes('/'),
        'must start with a name or an absolute path',
      ),
    // The control plane waits a minute for an answer.
    timeout: duration({ maxMs: seconds(50) }).default(seconds(20)),
  },
  'must look like { name: uptime, argv: [uptime] }',
);

export const commands = namedList(command, OWN_COMMANDS.most);
