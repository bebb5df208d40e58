/** The scratch folder that holds all of a demo, and the environment that keeps it there. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import which from 'which';
import { Problem } from '../problem.ts';
import { mustInstall } from '../programs.ts';
import { SHOP } from './shop/repository.ts';

/** All that the runner, its hooks and the scripted agents start. No system folder is on the PATH: it may hold an agent CLI. */
const VITAL_PROGRAMS = ['tmux', 'git'];
const SMALL_PROGRAMS = ['sh', 'cat', 'head', 'mkdir', 'mktemp', 'mv', 'ps', 'rm'];
/** A longer one would leave no room for a socket's name. */
const TEMPORARY_FOLDER_CHARS = 36;

const RUNNER_CONFIG = 'version: 1\nsmallModel: off\ncheckouts:\n';
const GIT_CONFIG = '[user]\nname = Scripted agent\nemail = demo@steward.invalid\n[init]\ndefaultBranch = main\n';

export const repositoryIn = (root: string): string => join(root, 'demo-shop');
export const stewardHomeIn = (root: string): string => join(root, 'steward');

export function temporaryFolder({ TMPDIR }: NodeJS.ProcessEnv): string {
  return TMPDIR?.startsWith('/') && TMPDIR.length <= TEMPORARY_FOLDER_CHARS ? TMPDIR : '/tmp';
}

/** The name holds its keeper's process id, by which a later demo knows it to be abandoned. */
export const STAGE_NAME = /^steward-demo-(\d+)-\w{6}$/;

export function makeRoot(env: NodeJS.ProcessEnv): string {
  const parent = temporaryFolder(env);
  try {
    return realpathSync(mkdtempSync(join(parent, `steward-demo-${process.pid}-`)));
  } catch {
    throw new Problem(`Cannot make a folder in ${parent}. Set TMPDIR to one that you may write in.`);
  }
}

/** Of the person's own environment, only the time zone is kept, and under `npm run dev` where the pages come from. */
export function environmentIn(root: string, { TZ, STEWARD_DEV_PORT }: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const built: Record<string, string | undefined> = {
    HOME: join(root, 'home'),
    STEWARD_HOME: stewardHomeIn(root),
    CLAUDE_CONFIG_DIR: join(root, 'claude'),
    TMUX_TMPDIR: root,
    TMPDIR: root,
    PATH: join(root, 'bin'),
    SHELL: '/bin/sh',
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    TZ,
    STEWARD_DEV_PORT,
  };
  return built as NodeJS.ProcessEnv;
}

export function write(file: string, text: string, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode });
}

function linkPrograms(bin: string, { PATH }: NodeJS.ProcessEnv): void {
  const find = (name: string, path: string): string | null => which.sync(name, { path, nothrow: true });
  const own = PATH || '/usr/bin:/bin';
  const missing = VITAL_PROGRAMS.filter((name) => !find(name, own));
  if (missing.length > 0) throw mustInstall(missing);
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const name of [...VITAL_PROGRAMS, ...SMALL_PROGRAMS]) {
    const program = find(name, `${own}:/usr/bin:/bin`);
    if (program) symlinkSync(resolve(program), join(bin, name));
  }
}

function makeRepository(root: string): void {
  const [cwd, remote] = [repositoryIn(root), join(root, 'origin.git')];
  for (const [file, text] of Object.entries(SHOP)) write(join(cwd, file), text);
  const commands = [
    ['init'],
    ['add', '.'],
    ['commit', '-m', 'Start the shop'],
    ['init', '--bare', remote],
    ['remote', 'add', 'origin', remote],
    ['push', '--set-upstream', 'origin', 'main'],
    ['remote', 'set-head', 'origin', 'main'],
  ];
  for (const args of commands) execFileSync('git', args, { cwd, env: environmentIn(root), stdio: 'pipe' });
}

/** `agent` is the compiled program that stands where `claude` would be. */
export function furnish(root: string, agent: URL, env: NodeJS.ProcessEnv): void {
  write(join(root, 'bin/claude'), `#!/usr/bin/env node\nimport(${JSON.stringify(agent.href)});\n`, 0o700);
  linkPrograms(join(root, 'bin'), env);
  write(join(root, 'home/.gitconfig'), GIT_CONFIG);
  write(join(stewardHomeIn(root), 'runner.yaml'), RUNNER_CONFIG);
  const projects = { [repositoryIn(root)]: { hasTrustDialogAccepted: true } };
  write(join(root, 'claude/.claude.json'), JSON.stringify({ projects }));
  makeRepository(root);
}
