/** The user's own repository. Steward adds branches and worktrees to it and fetches into it, and changes nothing else.
 * Where agents have a user of their own, their worktrees belong to a clone instead. */
import { isAbsolute, resolve } from 'node:path';
import { seconds } from '@steward/core';
import type { Clone } from '../execution/clone.ts';
import type { Git } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';

const ASK_REMOTE_MS = seconds(8);

/** Two fetches, or two new worktrees, would fight over one repository's locks. */
const turns = new Turns();

export class Repository {
  constructor(
    readonly git: Git,
    private readonly chosenRemote?: string,
    readonly clone?: Clone,
  ) {}

  /** The repository that the worktrees belong to. */
  get work(): Git {
    return this.clone?.git ?? this.git;
  }

  /** Git for deciding what is published from a worktree, once its commit has been taken from the clone. */
  trustedFor(worktree: string): Git {
    return this.clone ? this.git : this.git.in(worktree);
  }

  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return turns.take(this.git.folder, work);
  }

  /** Looked up each time, so that a remote that is added later is used. */
  async remote(): Promise<string | null> {
    const names = await this.git.list(['remote']);
    return this.chosenRemote ?? (names.includes('origin') ? 'origin' : (names[0] ?? null));
  }

  /** Usable from any folder, and may hold credentials. */
  async pushAddress(remote: string): Promise<string> {
    const address = await this.git.run(['remote', 'get-url', '--push', '--', remote]);
    const isRelativePath = !isAbsolute(address) && !/^([^/]*:|~)/.test(address);
    return isRelativePath ? resolve(this.git.folder, address) : address;
  }

  /** The remote's address without credentials: as it is configured, and then as `insteadOf` rewrites it. */
  async addresses(): Promise<string[]> {
    const remote = await this.remote();
    if (!remote) return [];
    const configured = await this.git.ask(['config', '--get-all', `remote.${remote}.url`]);
    const both = [configured?.split('\n')[0], await this.git.ask(['remote', 'get-url', '--', remote])];
    return [...new Set(both.flatMap((address) => address?.replace(/^(https?:\/\/)[^/]*@/, '$1') || []))];
  }

  async shownAddress(): Promise<string | null> {
    return (await this.addresses())[0] ?? null;
  }

  async defaultBranch(): Promise<string> {
    const remote = await this.remote();
    if (remote) {
      const known = await this.git.ask(['symbolic-ref', '--quiet', `refs/remotes/${remote}/HEAD`]);
      if (known) return known.slice(`refs/remotes/${remote}/`.length);
      const told = await this.git.ask(['ls-remote', '--symref', '--', remote, 'HEAD'], { timeoutMs: ASK_REMOTE_MS });
      const named = told?.match(/^ref: refs\/heads\/(\S+)/)?.[1];
      if (named) return named;
    }
    const preferred = await this.git.ask(['config', 'init.defaultBranch']);
    const current = await this.git.ask(['symbolic-ref', '--quiet', '--short', 'HEAD']);
    for (const branch of [preferred, 'main', 'master', current]) {
      if (branch && (await this.git.commitOf(`refs/heads/${branch}`))) return branch;
    }
    throw new RunnerProblem(`${this.git.folder} has no branch with a commit. Make a first commit, then add it again.`);
  }

  /** The newest commit of a branch: the remote's, freshly fetched, or the local one where there is no remote. */
  async fetchTip(branch: string): Promise<string> {
    const remote = await this.remote();
    const ref = remote ? `refs/remotes/${remote}/${branch}` : `refs/heads/${branch}`;
    if (remote) {
      const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--recurse-submodules=no'];
      await this.exclusively(() => this.git.run(['fetch', ...quietly, '--', remote, `+refs/heads/${branch}:${ref}`]));
    }
    const tip = await this.git.commitOf(ref);
    if (!tip) throw new RunnerProblem(`There is no branch ${branch}. Correct baseBranch in runner.yaml.`);
    // An agent can break its clone, and what has landed must still be seen.
    await this.clone?.lend(tip, ref).catch(() => {});
    return tip;
  }
}
