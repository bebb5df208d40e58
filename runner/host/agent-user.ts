/**
 * With `execution.user`, some folders are the agents' own: the work root, and their homes. Whose folder it is decides whose
 * authority is used there, so no caller can forget to ask. A process that starts in one, or has one as its HOME, runs as that user,
 * and a file in one is read or written as that user, so a link that an agent plants leads only where it could go itself.
 */
import { resolve, sep } from 'node:path';
import type { Environment } from '@steward/agents';

export type AgentUser = {
  name: string;
  uid: number;
  gid: number;
  /** All that it is given of the runner's environment, with its own HOME and the like. */
  env: Environment;
  runnersEnv: Environment;
};

const ceded = new Map<string, AgentUser>();

/** The first word stands, so that a check of edited settings changes nothing in a running runner. */
export function cede(folder: string, user: AgentUser): void {
  if (!ceded.has(resolve(folder))) ceded.set(resolve(folder), user);
}

/** Null for a path that is the runner's own. It goes by the path as written, and follows no link. */
export function userOf(path: string | undefined): AgentUser | null {
  if (!path || ceded.size === 0) return null;
  const whole = `${resolve(path)}${sep}`;
  return [...ceded].find(([folder]) => whole.startsWith(`${folder}${sep}`))?.[1] ?? null;
}

export const asOwnerOf = <T>(path: string, work: () => T): T => asUser(userOf(path), work);

/** For brief, synchronous file calls only: the whole process has that identity until `work` returns, calls in flight too. */
export function asUser<T>(user: Pick<AgentUser, 'uid' | 'gid'> | null, work: () => T): T {
  const [uid, gid] = [process.geteuid?.() ?? 0, process.getegid?.() ?? 0];
  if (!user || user.uid === uid) return work();
  process.setegid?.(user.gid);
  process.seteuid?.(user.uid);
  try {
    return work();
  } finally {
    process.seteuid?.(uid);
    process.setegid?.(gid);
  }
}

/** Keeps what Steward itself has set, and of what came from the runner's environment only the agent's share. */
export function confine(env: Environment, user: AgentUser): Environment {
  // This one was built on that share, and what Steward added may happen to equal a variable of the runner's.
  if (env.HOME === user.env.HOME && env.HOME !== user.runnersEnv.HOME) return env;
  const kept = Object.entries(env).flatMap(([name, value]) => {
    if (user.runnersEnv[name] !== value) return [[name, value]];
    // Git counts its settings, so one of the runner's is blanked rather than left out.
    if (/^GIT_CONFIG_(KEY|VALUE)_\d+$/.test(name)) return [[name, user.env[name] ?? 'steward.withheld']];
    return name in user.env ? [[name, user.env[name]]] : [];
  });
  return Object.fromEntries(kept);
}

/** It still holds the runner's environment, so that user must not be able to wake its debugger. */
const SWITCH = `const [uid, gid, given, program, ...args] = process.argv.slice(1);
const { TERM, GIT_PROTOCOL } = process.env;
process.on("SIGUSR1", () => {});
process.setgroups([]), process.setgid(+gid), process.setuid(+uid);
const options = { cwd: "/", stdio: "inherit", env: { ...JSON.parse(given), TERM, GIT_PROTOCOL } };
process.exit(require("node:child_process").spawnSync(program, args, options).status ?? 1)`;

/** For a command that another program starts, such as git's other end. Anybody can read a command line, so it gets no secret. */
export function argvAs(user: AgentUser | null, argv: [string, ...string[]]): [string, ...string[]] {
  if (!user) return argv;
  const { PATH, HOME, LANG } = user.env;
  return [
    process.execPath,
    '-e',
    SWITCH,
    '--',
    `${user.uid}`,
    `${user.gid}`,
    JSON.stringify({ PATH, HOME, LANG }),
    ...argv,
  ];
}
