import { z } from 'zod';
import type { Login } from '../agent.ts';
import { parseJson } from '../json-files.ts';
import { COMMAND, withoutNesting } from './launch.ts';

const status = z.object({ loggedIn: z.boolean() });

export const login: Login = {
  command: `${COMMAND} auth login`,
  call: (env) => ({ argv: [COMMAND, 'auth', 'status', '--json'], env: withoutNesting(env) }),
  isIn: ({ stdout }) => status.safeParse(parseJson(stdout)).data?.loggedIn ?? null,
};
