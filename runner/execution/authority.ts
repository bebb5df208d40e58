/** Proves that agents are kept apart, at the start, for `steward runner check`, and after each change to `runner.yaml`. */
import type { Environment } from '@steward/agents';
import type { Check } from '@steward/protocol';
import type { RunnerConfig } from '../checkouts/config.ts';
import { type AgentUser, userOf } from '../host/agent-user.ts';
import type { Home } from '../host/home.ts';
import { RunnerProblem } from '../host/problem.ts';
import { makePrivateHomes } from '../providers/homes.ts';
import { filesOfCheckout, secretsOf, secretsOfCheckout, trustedFilesOf } from './guarded.ts';
import { replaceable, runAs, thoseThat } from './reach.ts';

type Host = { home: Home; config: RunnerConfig; env: Environment };

const NAMED = 5;

function found(name: string, faults: string[], well: string, ill: (list: string) => string): Check {
  const more = faults.length > NAMED ? ` and ${faults.length - NAMED} more` : '';
  return {
    name,
    ok: faults.length === 0,
    text: faults.length === 0 ? well : ill(`${faults.slice(0, NAMED).join(', ')}${more}`),
  };
}

async function checkIdentity(user: AgentUser): Promise<Check> {
  const [uid, groups] = (await runAs(user, 'id -u && id -G')).trim().split('\n');
  // macOS answers from its directory of users, and not for this process.
  const ok = uid === `${user.uid}` && (groups === `${user.gid}` || process.platform === 'darwin');
  const text = ok
    ? `Agents run as ${user.name}, with no other group.`
    : `Agents would run as user ${uid} in groups ${groups}, and not as ${user.name} alone.`;
  return { name: 'Agent user', ok, text };
}

async function checkOwnFolders(user: AgentUser, { home, config }: Host): Promise<Check> {
  const homes = (config.providers?.order ?? []).flatMap((provider) => provider.home ?? []);
  const own = [home.work, user.env.HOME ?? '', user.env.TMPDIR ?? '', ...homes];
  const written = await thoseThat(user, 'f="$p/.steward-check-$$" && touch "$f" && rm "$f"', own);
  const faults = own.filter((folder) => !written.includes(folder));
  return found(
    'Its folders',
    faults,
    `It can write ${home.work}.`,
    (list) => `${user.name} cannot write ${list}. It must own each, and be able to pass every folder above.`,
  );
}

async function checkSecrets(user: AgentUser, secrets: string[]): Promise<Check> {
  return found(
    'Runner’s secrets',
    await thoseThat(user, '[ -r "$p" ] || [ -d "$p" -a -x "$p" ]', secrets),
    'It cannot read them.',
    (list) => `${user.name} can read ${list}. Close each with chmod go-rwx.`,
  );
}

async function checkFiles(user: AgentUser, files: string[]): Promise<Check> {
  return found(
    'Runner’s files',
    await replaceable(user, files),
    'It cannot replace runner.yaml, a driver, a checkout or Steward.',
    (list) => `${user.name} could replace ${list}. Give each to root, and let nobody else write it.`,
  );
}

/** None where agents have the runner's own authority. */
export async function checkAuthority(host: Host): Promise<Check[]> {
  const user = userOf(host.home.work);
  if (!user) return [];
  return Promise.all([
    checkIdentity(user),
    checkOwnFolders(user, host),
    secretsOf(host).then((secrets) => checkSecrets(user, secrets)),
    trustedFilesOf(host).then((files) => checkFiles(user, files)),
  ]);
}

function refuseFaults(checks: Check[]): void {
  const faults = checks.flatMap(({ ok, text }) => (ok ? [] : text));
  if (faults.length > 0) throw new RunnerProblem(`Agents are not kept apart. ${faults.join(' ')}`);
}

/** Makes the homes that it names, and refuses settings under which agents would not be apart. */
export async function admitConfig(host: Host): Promise<void> {
  makePrivateHomes(host.config, host.home);
  refuseFaults(await checkAuthority(host));
}

/** For a repository that a person wants to add, before any of its settings is obeyed. */
export async function admitCheckout({ home, env }: Host, path: string): Promise<void> {
  const user = userOf(home.work);
  if (!user) return;
  const [secrets, files] = await Promise.all([secretsOfCheckout(path, env), filesOfCheckout({ path }, env)]);
  refuseFaults(await Promise.all([checkSecrets(user, secrets), checkFiles(user, files)]));
}
