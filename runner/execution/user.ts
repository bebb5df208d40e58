/** Finds the agents' user, and gives it its folders. */
import { createHash } from 'node:crypto';
import { existsSync, lchownSync, lstatSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Environment, guardFiles } from '@steward/agents';
import { seconds, type Task } from '@steward/core';
import { withoutGitHubTokens } from '../github/token.ts';
import { type AgentUser, asUser, cede, userOf } from '../host/agent-user.ts';
import { makeFolder, openToRead } from '../host/files.ts';
import { Home } from '../host/home.ts';
import { type Identity, newSocketPath, readIdentity, SOCKET_PATH_BYTES, saveIdentity } from '../host/identity.ts';
import { RunnerProblem } from '../host/problem.ts';
import { spawn } from '../host/spawn.ts';
import type { OwnUser } from './config.ts';
import { withParents } from './reach.ts';

export type Account = NonNullable<Identity['agents']>;

const ALWAYS_SHARED = /^(PATH|LANG|LC_\w+|TZ)$/;
const socketIn = (work: string): string => join(work, 'tmux.sock');

function cedeTo({ name, uid, gid, home, work }: Account, runnersEnv: Environment, shared: string[]): void {
  const inherited = Object.entries(runnersEnv).filter(([key]) => ALWAYS_SHARED.test(key) || shared.includes(key));
  const shell = existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';
  const own = { HOME: home, USER: name, LOGNAME: name, SHELL: shell, TMPDIR: join(work, 'tmp') };
  const user: AgentUser = {
    name,
    uid,
    gid,
    runnersEnv,
    env: { ...withoutGitHubTokens(Object.fromEntries(inherited)), ...own },
  };
  for (const folder of [work, home]) cede(folder, user);
  guardFiles({ open: openToRead, ownerOf: (path) => userOf(path)?.uid });
  // A terminal's program, and a file call that is made as that user, would otherwise keep root's groups.
  if (process.getuid?.() === 0) process.setgroups?.([]);
}

/** Returns its real path. One that is somebody else's is never taken over. */
export function makeOwnFolder(path: string, { name, uid, gid }: Pick<Account, 'name' | 'uid' | 'gid'>): string {
  // Under a folder of its own, any step could be a link.
  const isUnderItsOwn = withParents(path).some((step) => lstatSync(step, { throwIfNoEntry: false })?.uid === uid);
  if (!existsSync(path) && isUnderItsOwn) asUser({ uid, gid }, () => mkdirSync(path, { recursive: true, mode: 0o700 }));
  else if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o755 });
    mkdirSync(path, { mode: 0o700 });
    lchownSync(path, uid, gid);
  }
  if (statSync(path).uid === uid) return realpathSync(path);
  throw new RunnerProblem(
    `${path} does not belong to ${name}. Give it to that user, or name a new folder in runner.yaml.`,
  );
}

async function lookUp(name: string, env: Environment): Promise<{ uid: number; gid: number; home: string }> {
  const script = 'id -u "$0" && id -g "$0" && eval echo "~$0"';
  const { exitCode, stdout } = await spawn({ argv: ['/bin/sh', '-c', script, name], env, timeoutMs: seconds(10) });
  const [uid, gid, home = ''] = stdout.trim().split('\n');
  if (exitCode !== 0) {
    throw new RunnerProblem(
      `execution.user is ${name}, and this host has no such user. Make one: useradd --create-home ${name}`,
    );
  }
  if (uid === '0' || gid === '0')
    throw new RunnerProblem(`${name} is root, or has root’s group. Give execution.user a user of its own.`);
  return { uid: Number(uid), gid: Number(gid), home };
}

/** Null where agents have the runner's own authority. */
export async function takeUser(
  root: string,
  settings: OwnUser | null | undefined,
  env: Environment,
): Promise<Account | null> {
  if (!settings) return null;
  const { user: name } = settings;
  if (process.getuid?.() !== 0) {
    throw new RunnerProblem(
      `Only root can start agents as ${name}. Run the runner as root, or set "execution: same-user" in runner.yaml.`,
    );
  }
  const { uid, gid, home: usual } = await lookUp(name, env);
  const wanted =
    settings.workRoot ?? `/var/lib/steward-work/${name}-${createHash('sha256').update(root).digest('hex').slice(0, 8)}`;
  const work = makeOwnFolder(wanted, { name, uid, gid });
  if (Buffer.byteLength(socketIn(work)) > SOCKET_PATH_BYTES) {
    throw new RunnerProblem(`${work} is too long a path for tmux’s socket. Choose a shorter execution.workRoot.`);
  }
  const home = statSync(usual, { throwIfNoEntry: false })?.uid === uid ? usual : join(work, 'home');
  const account = { name, uid, gid, home, work };
  cedeTo(account, env, settings.env);
  try {
    for (const folder of [home, join(work, 'tmp')]) makeFolder(folder);
  } catch {
    throw new RunnerProblem(`${name} cannot write ${work}. It must be able to pass every folder above it.`);
  }
  return account;
}

/** Sessions live in their user's tmux server, so that cannot change while any does. */
export function settleIdentity(home: Home, identity: Identity, account: Account | null, tasks: Task[]): Identity {
  const { agents: before, ...rest } = identity;
  if (before?.work === account?.work && before?.uid === account?.uid) return identity;
  const begun = tasks.filter((task) => !task.closed && task.worktree.state !== 'adopted' && task.rounds.length > 0);
  if (begun.length > 0) {
    throw new RunnerProblem(
      `execution has changed, and unfinished cards have worktrees from before: ${begun.map(({ id }) => id).join(', ')}. Put it back in ${home.config}, finish or cancel them, and change it then.`,
    );
  }
  return saveIdentity(
    home,
    account
      ? { ...rest, agents: account, tmuxSocket: socketIn(account.work) }
      : { ...rest, tmuxSocket: newSocketPath(home) },
  );
}

/** For a command beside the runner: its folders as it has them. Null where no runner has ever run. */
export function besideRunner(root: string, env: Environment): { home: Home; identity: Identity } | null {
  const identity = readIdentity(new Home(root));
  if (identity?.agents) cedeTo(identity.agents, env, []);
  return identity && { identity, home: new Home(root, identity.agents?.work) };
}
