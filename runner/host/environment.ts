/** The environment of everything that the runner starts: the user's own, without what belongs to Steward. */
import { basename, delimiter } from 'node:path';
import { AGENTS, type Environment } from '@steward/agents';
import which from 'which';

const STEWARDS_OWN = /^(STEWARD_|BETTER_AUTH_|(DATABASE_URL|REDIS_URL)$)/;
/** These would point a child at the terminal or repository from which Steward happened to be started. */
const STARTING_PLACE =
  /^(TMUX|TMUX_PANE|TERM|TERM_PROGRAM(_VERSION)?|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX))$/;
/** `npm start` exports Steward's own package and npm settings, which would steer a project's `npm ci`. */
const FROM_NPM = /^(npm_|(INIT_CWD|NODE|COLOR)$)/;
const SHELL_NAME = /^[A-Za-z_]\w*$/;

export function buildEnvironment(inherited: NodeJS.ProcessEnv): Environment {
  const underNpm = inherited.npm_lifecycle_event !== undefined;
  const env: Environment = {};
  for (const [name, value] of Object.entries(inherited)) {
    const dropped = STEWARDS_OWN.test(name) || STARTING_PLACE.test(name) || (underNpm && FROM_NPM.test(name));
    if (value !== undefined && !dropped && SHELL_NAME.test(name)) env[name] = value;
  }
  if (underNpm && env.PATH) {
    // npm puts its own folders first, and ends them with this one.
    const folders = env.PATH.split(delimiter);
    env.PATH = folders.slice(folders.findIndex((folder) => basename(folder) === 'node-gyp-bin') + 1).join(delimiter);
  }
  return env;
}

export const findProgram = (name: string, env: NodeJS.ProcessEnv): Promise<string | null> =>
  which(name, { path: env.PATH || '/usr/bin:/bin', nothrow: true });

const PROGRAMS = ['tmux', 'git', 'claude'] as const;

/** Any one agent CLI is enough, and `claude` stands for them all. */
export async function missingPrograms(env: NodeJS.ProcessEnv): Promise<(typeof PROGRAMS)[number][]> {
  const found = await Promise.all(PROGRAMS.map((name) => findProgram(name, env)));
  const agents = await Promise.all(Object.values(AGENTS).map(({ command }) => findProgram(command, env)));
  return PROGRAMS.filter((name, index) => !(name === 'claude' ? agents.some(Boolean) : found[index]));
}
