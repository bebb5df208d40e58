/** What `runner.yaml` and the runner's environment name that an agent must not read, or must not change. */
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AGENTS, type Environment } from '@steward/agents';
import type { RunnerConfig } from '../checkouts/config.ts';
import { Repository } from '../checkouts/repository.ts';
import { findProgram } from '../host/environment.ts';
import { Git } from '../host/git.ts';
import type { Home } from '../host/home.ts';

type Host = { home: Home; config: RunnerConfig; env: Environment };

const CREDENTIAL_FILES = ['.git-credentials', '.netrc', '.config/git/credentials', '.config/gh/hosts.yml'];
/** These can name programs that git runs. */
const SETTINGS_FILES = ['.gitconfig', '.config/git/config', '.ssh/config'];
const NO_SECRET = /\.pub$|^(known_hosts|authorized_keys|config)/;
const CREDENTIAL_SETTING = /https?:\/\/[^/\s]*@|^http\..*extraheader |^credential\..*password=/im;

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

const gitHubTokenFiles = ({ github }: RunnerConfig): string[] => github.flatMap(({ tokenFile }) => tokenFile ?? []);

export async function secretsOfCheckout(path: string, env: Environment): Promise<string[]> {
  const set = await new Git(path, env).ask(['config', '--local', '--get-regexp', '^(remote|http|url|credential)\\.']);
  return CREDENTIAL_SETTING.test(set ?? '') ? [join(path, '.git/config')] : [];
}

export async function secretsOf({ home, config, env }: Host): Promise<string[]> {
  const own = env.HOME ?? '/';
  const keys = namesIn(join(own, '.ssh')).flatMap((name) => (NO_SECRET.test(name) ? [] : join(own, '.ssh', name)));
  const settings = await Promise.all(config.checkouts.map(({ path }) => secretsOfCheckout(path, env)));
  const files = CREDENTIAL_FILES.map((name) => join(own, name));
  return [home.root, ...gitHubTokenFiles(config), ...keys, ...files, ...settings.flat()];
}

/** The program of a command that has the runner's authority, and each file that it is given, which may be its script. */
export async function filesOfCommand([program, ...args]: string[], env: Environment): Promise<string[]> {
  const found = program && (isAbsolute(program) ? program : await findProgram(program, env));
  return [...(found ? [found] : []), ...args.filter((word) => isAbsolute(word) && existsSync(word))];
}

/** A checkout's settings run with the runner's authority and its hooks with a person's, and a remote that is a folder holds what gets deployed. */
export async function filesOfCheckout(
  { path, remote }: { path: string; remote?: string | undefined },
  env: Environment,
): Promise<string[]> {
  if (!existsSync(join(path, '.git'))) return [path];
  const repository = new Repository(new Git(path, env), remote);
  const name = await repository.remote();
  const address = name && (await repository.pushAddress(name).catch(() => null));
  return [
    path,
    ...['config', 'hooks'].map((file) => join(path, '.git', file)),
    ...namesIn(join(path, '.git/hooks')).flatMap((name) =>
      name.endsWith('.sample') ? [] : join(path, '.git/hooks', name),
    ),
    ...(address && isAbsolute(address) ? [address] : []),
  ];
}

export async function trustedFilesOf({ home, config, env }: Host): Promise<string[]> {
  const programs = ['git', 'tmux', ...Object.values(AGENTS).map(({ command }) => command)].map((name) => [name]);
  const found = await Promise.all([
    ...[...programs, ...config.trusted.commands].map((argv) => filesOfCommand(argv, env)),
    ...config.checkouts.map((checkout) => filesOfCheckout(checkout, env)),
  ]);
  const searched = (env.PATH ?? '').split(delimiter).map((folder) => resolve(folder));
  const settings = SETTINGS_FILES.map((name) => join(env.HOME ?? '/', name));
  // In the place of one, a link would have the runner send out any file.
  const tokens = [...gitHubTokenFiles(config), ...(config.glm ? [config.glm.tokenFile] : [])];
  const itself = [process.execPath, fileURLToPath(import.meta.url)];
  return [home.config, ...config.trusted.files, ...found.flat(), ...searched, ...settings, ...tokens, ...itself];
}
