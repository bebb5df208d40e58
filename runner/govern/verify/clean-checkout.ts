/** A commit in a folder of its own, in which a set-up and gates can be run. It is removed afterwards. */
import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import type { Environment } from '@steward/agents';
import { type Argv, commandLine } from '@steward/core';
import { copyPath, readBytes, removePath } from '../../host/files.ts';
import { SETUP_TIMEOUT_SECONDS } from '../../rounds/setup.ts';
import { ExactTree } from './exact-tree.ts';
import { type GateJob, setupOf } from './job.ts';
import { type Logged, runLogged } from './logged.ts';
import { isWithin, orNull, realPathOf, statsOf, withFolders } from './paths.ts';
import { gateEnvironment, setupEnvironment } from './secrets.ts';
import { Yard } from './yard.ts';

const SEARCH_PATHS = ['PATH', 'NODE_PATH', 'PYTHONPATH', 'VIRTUAL_ENV'];
const INSTALL_SETTINGS = ['.npmrc', '.yarnrc.yml'];

/** pnpm links files from a store that the maker's `node_modules` shares, so a patch there would show up here. */
const PNPM_APART = Object.fromEntries(
  ['npm', 'pnpm'].flatMap((prefix) => [
    [`${prefix}_config_verify_store_integrity`, 'true'],
    [`${prefix}_config_package_import_method`, 'clone-or-copy'],
  ]),
);

export type BrokenSetup = Logged & { argv: Argv };

/** The folders in which the maker, or a person, has this repository's files. */
async function workingCopiesOf({ git, worktree, copy }: GateJob): Promise<string[]> {
  const common = await git.run(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  const main = basename(common) === '.git' ? dirname(common) : null;
  return [...new Set([worktree, git.folder, main, copy?.from].flatMap((folder) => (folder ? realPathOf(folder) : [])))];
}

/** An entry such as the repository's own `node_modules/.bin` comes to mean the clean checkout's. */
function searchingIn(folder: string, env: Environment, workingCopies: string[]): Environment {
  // A home folder that is itself a repository also holds the user's tools.
  const projects = workingCopies.filter((copy) => !env.HOME || !isWithin(realPathOf(env.HOME), copy));
  const move = (entry: string): string => {
    const copy = isAbsolute(entry) && projects.find((project) => isWithin(realPathOf(entry), project));
    return copy ? join(folder, relative(copy, realPathOf(entry))) : entry;
  };
  const moved = SEARCH_PATHS.flatMap((name) =>
    env[name] ? [[name, env[name].split(delimiter).map(move).join(delimiter)]] : [],
  );
  return { ...env, ...Object.fromEntries(moved) };
}

/** The base's and the user's, since a candidate could name any secret in its own. */
async function installSettingsOf({ git, base, env, copy }: GateJob): Promise<string> {
  const committed = await Promise.all(INSTALL_SETTINGS.map((name) => git.ask(['cat-file', 'blob', `${base}:${name}`])));
  const own = INSTALL_SETTINGS.flatMap((name) => [
    ...(env.HOME ? [join(env.HOME, name)] : []),
    ...(copy?.files.includes(name) ? [join(copy.from, name)] : []),
  ]);
  return [...committed, ...own.map((file) => orNull(() => readBytes(file).toString()))].join('\n');
}

export class CleanCheckout {
  private readonly copied: string[] = [];

  private constructor(
    readonly folder: string,
    private readonly job: GateJob,
    private readonly place: { yard: Yard; tree: ExactTree; env: Environment; logs: string },
  ) {}

  /** Only the latest logs of each `side` are kept. */
  static async use<T>(
    job: GateJob,
    side: 'candidate' | 'base',
    commit: string,
    work: (checkout: CleanCheckout) => Promise<T>,
  ): Promise<T> {
    job.signal.throwIfAborted();
    const workingCopies = await workingCopiesOf(job);
    const yard = await Yard.open(job.env, workingCopies);
    try {
      const folder = join(yard.folder, 'checkout');
      const tree = await ExactTree.place(job.git, commit, { folder, yard: yard.folder, workingCopies });
      const pnpm = existsSync(join(folder, 'pnpm-lock.yaml')) ? PNPM_APART : {};
      const env = { ...searchingIn(folder, job.env, workingCopies), ...pnpm };
      const logs = join(job.folder, 'logs', side);
      removePath(logs);
      return await work(new CleanCheckout(folder, job, { yard, tree, env, logs }));
    } finally {
      await yard.close();
    }
  }

  /** Gives the step that failed. What the set-up starts, such as a database, runs until the checkout is removed. */
  async setUp(): Promise<BrokenSetup | null> {
    this.copyIgnoredFiles();
    const steps = setupOf(this.job);
    if (steps.length === 0) return null;
    const env = setupEnvironment(this.place.env, await installSettingsOf(this.job));
    for (const [index, { argv, timeoutSeconds = SETUP_TIMEOUT_SECONDS }] of steps.entries()) {
      this.job.onStep?.(`Setting up: ${commandLine(argv)}`);
      const logged = await this.run(`setup-${index + 1}`, { argv, timeoutSeconds }, env, false);
      if (logged.exitCode !== 0) return { ...logged, argv };
    }
    // An install may rewrite its lockfile, and the gates are about the commit.
    await this.restore();
    return null;
  }

  async runGate(name: string, command: { argv: Argv; timeoutSeconds: number }): Promise<Logged> {
    const step = `gate-${name.replace(/[^\w.-]+/g, '-')}`;
    const logged = await this.run(step, command, gateEnvironment(this.place.env), true);
    await this.place.yard.endProcesses(step);
    return logged;
  }

  /** Puts back the tracked files that have changed, and names them. */
  restore(): Promise<string[]> {
    return this.place.tree.restore();
  }

  removeCopiedFiles(): void {
    for (const file of this.copied.splice(0).filter((path) => this.staysInside(path))) {
      removePath(join(this.folder, file));
    }
  }

  private run(
    step: string,
    command: { argv: Argv; timeoutSeconds: number },
    env: Environment,
    leaveNothing: boolean,
  ): Promise<Logged> {
    const { yard, logs } = this.place;
    const place = { cwd: this.folder, logFile: join(logs, `${step}.log`), signal: this.job.signal, leaveNothing };
    return runLogged(command, { ...place, env: { ...env, ...yard.mark(step) } });
  }

  /** The commit may have put a link where a folder was. */
  private staysInside(file: string): boolean {
    return withFolders(dirname(file)).every((folder) => statsOf(join(this.folder, folder))?.isDirectory() ?? true);
  }

  private copyIgnoredFiles(): void {
    const { from = '', files = [] } = this.job.copy ?? {};
    for (const file of files) {
      const to = join(this.folder, file);
      if (!existsSync(join(from, file)) || statsOf(to) || !this.staysInside(file)) continue;
      copyPath(from, file, to);
      this.copied.push(file);
    }
  }
}
