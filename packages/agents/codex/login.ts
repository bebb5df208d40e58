import type { Login } from '../agent.ts';
import { configOf } from './config.ts';
import { COMMAND } from './launch.ts';

export const login: Login = {
  command: `${COMMAND} login`,
  call: (env) => ({ argv: [COMMAND, 'login', 'status'], env }),

  isIn({ exitCode, stdout, stderr }, env) {
    // The command knows only of OpenAI's own login, which another provider does not use unless it says so.
    const config = configOf(env);
    const chosen = config?.model_provider ?? 'openai';
    const provider = config?.model_providers?.[chosen];
    if (chosen !== 'openai' && !provider?.requires_openai_auth) {
      return provider?.env_key ? Boolean(env[provider.env_key]) : null;
    }
    if (exitCode === 0) return true;
    return /^Not logged in/m.test(`${stdout}\n${stderr}`) ? false : null;
  },
};
