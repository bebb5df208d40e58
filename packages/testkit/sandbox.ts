import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { installStandInGh } from './github-cli.ts';
import { installStandInSupervisors } from './supervisors/index.ts';

const PINNED = fileURLToPath(new URL('../../.cache/agents/node_modules/.bin', import.meta.url));
const AGENT_CLIS = ['claude', 'codex'];
const SYSTEM_FOLDERS = ['/usr/bin', '/bin'];
const API_KEY = 'sk-ant-made-up-for-tests-0000000000000000';
const GIT_CONFIG = '[user]\nname = Test User\nemail = user@example.com\n[init]\ndefaultBranch = main\n';

export type Repository = {
  path: string;
  /** The path of the bare repository that is its `origin`, or null. */
  remote: string | null;
  /** Runs git in the repository and returns its trimmed output. */
  git(...args: string[]): string;
};

/** By default a repository has a remote, is trusted, and holds a README. */
export type RepositoryOptions = { remote?: boolean; trusted?: boolean; files?: Record<string, string> };

export type Sandbox = {
  root: string;
  /** The whole environment of whatever a test starts. Nothing in it is inherited. */
  env: Record<string, string> &
    Record<'HOME' | 'STEWARD_HOME' | 'TMUX_TMPDIR' | 'CLAUDE_CONFIG_DIR' | 'CODEX_HOME' | 'PATH', string>;
  trust(repository: string): void;
  makeRepository(name: string, options?: RepositoryOptions): Repository;
  /** Ends the tmux servers whose sockets are in the sandbox, and deletes it. */
  remove(): void;
};

function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

function locate(program: string): string {
  const folders = [...SYSTEM_FOLDERS, ...(process.env.PATH ?? '').split(path.delimiter)];
  const found = folders.map((folder) => path.join(folder, program)).find((file) => fs.existsSync(file));
  if (!found) throw new Error(`The tests need ${program}. Install it and run them again.`);
  return found;
}

/** A system folder that holds an agent CLI of its own stays off the PATH: its other programs are linked instead. */
function buildPath(root: string): string {
  const missing = AGENT_CLIS.find((name) => !fs.existsSync(path.join(PINNED, name)));
  if (missing) throw new Error(`The pinned ${missing} is missing. Run \`npm test\` to install it.`);
  const bin = path.join(root, 'bin');
  const links = new Map([
    ...AGENT_CLIS.map((name) => [name, path.join(PINNED, name)] as const),
    ['node', process.execPath],
    ['git', locate('git')],
    ['tmux', locate('tmux')],
  ]);
  const safe = SYSTEM_FOLDERS.filter((folder) => !AGENT_CLIS.some((name) => fs.existsSync(path.join(folder, name))));
  for (const folder of SYSTEM_FOLDERS.filter((candidate) => !safe.includes(candidate))) {
    for (const name of fs.readdirSync(folder)) if (!links.has(name)) links.set(name, path.join(folder, name));
  }
  fs.mkdirSync(bin);
  for (const [name, target] of links) fs.symlinkSync(target, path.join(bin, name));
  installStandInGh(bin);
  installStandInSupervisors(bin, null);
  return [bin, ...safe].join(path.delimiter);
}

function buildEnvironment(root: string, modelUrl: string, subscription: boolean): Sandbox['env'] {
  const folder = (name: string): string => {
    fs.mkdirSync(path.join(root, name), { mode: 0o700 });
    return path.join(root, name);
  };
  return {
    HOME: folder('home'),
    STEWARD_HOME: folder('steward'),
    TMUX_TMPDIR: folder('tmux'),
    TMPDIR: folder('tmp'),
    CLAUDE_CONFIG_DIR: folder('claude'),
    CODEX_HOME: folder('codex'),
    FAKE_MODEL_KEY: 'made-up-for-codex',
    PATH: buildPath(root),
    SHELL: '/bin/bash',
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    // A port that fetch refuses to dial, until a test names its own fake.
    STEWARD_GITHUB_API: 'http://127.0.0.1:1',
    ANTHROPIC_BASE_URL: modelUrl,
    [subscription ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: API_KEY,
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    // A test that needs Telegram or a bill puts its fake here. The model's fake answers the rest with a 404.
    STEWARD_TELEGRAM_API: modelUrl,
    STEWARD_ANTHROPIC_API: modelUrl,
    STEWARD_OPENAI_API: modelUrl,
  };
}

/** Everything that would reach the internet is off, and an API error is final at once. */
const codexConfig = (modelUrl: string): string => `model_provider = "fake"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.fake]
name = "fake"
base_url = "${modelUrl}/v1"
env_key = "FAKE_MODEL_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;

/** Panes are killed outright: given time to exit, Claude Code writes into the folder that is being deleted. */
function endTmuxServer(socket: string, env: Sandbox['env']): void {
  const tmux = (...args: string[]): string =>
    spawnSync('tmux', ['-S', socket, ...args], { env, encoding: 'utf8', timeout: 5000 }).stdout ?? '';
  for (const pid of tmux('list-panes', '-a', '-F', '#{?pane_dead,,#{pane_pid}}').match(/\d+/g) ?? []) {
    try {
      process.kill(-Number(pid), 'SIGKILL');
    } catch {
      // It ended by itself just now.
    }
  }
  tmux('kill-server');
}

function endTmuxServers(root: string, env: Sandbox['env']): void {
  const byName = path.join(env.TMUX_TMPDIR, `tmux-${process.getuid?.()}`);
  for (const folder of [env.TMUX_TMPDIR, byName, path.join(env.STEWARD_HOME, 'runner'), path.join(root, 'agents')]) {
    if (!fs.existsSync(folder)) continue;
    for (const socket of fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSocket())) {
      endTmuxServer(path.join(folder, socket.name), env);
    }
  }
}

/** A session that the test closed a moment ago may still add a file, which `rmSync`'s own retries would not see. */
function removeFolder(folder: string, triesLeft = 20): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 1 });
  } catch (error) {
    if (triesLeft === 0) throw error;
    removeFolder(folder, triesLeft - 1);
  }
}

/** A scratch home for Steward, tmux, git and the agent CLIs. With `subscription`, Claude Code has a login instead of a key. */
export function makeSandbox({ modelUrl, subscription = false }: { modelUrl: string; subscription?: boolean }): Sandbox {
  // Not the system's temporary folder, whose long path on macOS leaves no room for a socket's name.
  const root = fs.realpathSync(fs.mkdtempSync('/tmp/steward-'));
  const env = buildEnvironment(root, modelUrl, subscription);
  const configFile = path.join(env.CLAUDE_CONFIG_DIR, '.claude.json');
  const approved = [API_KEY.slice(-20)];
  // Two CLIs that start together would each make up an id, and one would change it in the middle of its session.
  const userID = '0'.repeat(64);
  write(configFile, JSON.stringify({ userID, hasCompletedOnboarding: true, customApiKeyResponses: { approved } }));
  write(path.join(env.HOME, '.gitconfig'), GIT_CONFIG);
  const codexFile = path.join(env.CODEX_HOME, 'config.toml');
  write(codexFile, codexConfig(modelUrl));

  function trust(repository: string): void {
    const config = JSON.parse(fs.readFileSync(configFile, 'utf8'));
    config.projects = { ...config.projects, [fs.realpathSync(repository)]: { hasTrustDialogAccepted: true } };
    write(`${configFile}.next`, JSON.stringify(config));
    fs.renameSync(`${configFile}.next`, configFile);
    const table = `\n[projects.${JSON.stringify(fs.realpathSync(repository))}]\ntrust_level = "trusted"\n`;
    if (!fs.readFileSync(codexFile, 'utf8').includes(table)) fs.appendFileSync(codexFile, table);
  }

  function makeRepository(name: string, options: RepositoryOptions = {}): Repository {
    const folder = path.join(root, 'repositories', name);
    const remote = (options.remote ?? true) ? path.join(root, 'remotes', `${name}.git`) : null;
    const git = (...args: string[]): string =>
      execFileSync('git', args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();
    for (const [file, text] of Object.entries({ 'README.md': `# ${name}\n`, ...options.files })) {
      write(path.join(folder, file), text);
    }
    git('init');
    git('add', '.');
    git('commit', '-m', 'Start');
    if (remote) {
      git('init', '--bare', remote);
      git('remote', 'add', 'origin', remote);
      git('push', '-u', 'origin', 'main');
      git('remote', 'set-head', 'origin', 'main');
    }
    if (options.trusted ?? true) trust(folder);
    return { path: folder, remote, git };
  }

  function remove(): void {
    endTmuxServers(root, env);
    removeFolder(root);
  }

  return { root, env, trust, makeRepository, remove };
}
