/**
 * The agents' own clone of a project. It has no address and no credential, and only commits cross between it and the runner's
 * repositories, by git's protocol, with each end under its own user.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from '../host/files.ts';
import { farEnd, type Git } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import { FETCH } from '../tasks/task-ref.ts';

const COMMIT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
const LENT_REF = 'refs/steward/lent';
const PLAINLY = ['--quiet', '--no-verify', '--no-signed', '--no-follow-tags', '--recurse-submodules=no'];

const turns = new Turns();

export class Clone {
  constructor(
    readonly git: Git,
    private readonly source: Git,
  ) {}

  get exists(): boolean {
    return existsSync(join(this.git.folder, '.git/steward-ready'));
  }

  /** Gives it a commit of the source's, under `ref` if one is named. */
  lend(commit: string, ref?: string): Promise<void> {
    const { git, source } = this;
    return turns.take(git.folder, async () => {
      if (!this.exists) await this.make();
      if ((await git.commitOf(ref ?? commit)) === commit) return;
      const remote = ref?.match(/^refs\/remotes\/([^/]+)\//)?.[1];
      // So that `git fetch` does no harm, and `git push` says why it fails.
      if (remote) await git.run(['config', `remote.${remote}.url`, '.']);
      if (remote) await git.run(['config', `remote.${remote}.pushurl`, '/only-Steward-pushes']);
      await source.run([
        'push',
        ...PLAINLY,
        ...farEnd('receive-pack', git.folder),
        '--',
        git.folder,
        `+${commit}:${ref ?? LENT_REF}`,
      ]);
    });
  }

  /** Brings one of its commits into the source, where git works out each object's name for itself. */
  async take(commit: string): Promise<void> {
    const { git, source } = this;
    // That user's git said it, and from here on it is an argument of root's.
    if (!COMMIT_ID.test(commit)) throw new RunnerProblem(`Git in ${git.folder} did not answer with a commit’s id.`);
    if (!(await source.commitOf(commit)))
      await source.run([...FETCH, ...farEnd('upload-pack', git.folder), '--', git.folder, commit]);
  }

  private async make(): Promise<void> {
    const { git, source } = this;
    makeFolder(git.folder);
    const format = await source.run(['rev-parse', '--show-object-format']);
    await git.run(['init', '--quiet', '--template=', `--object-format=${format}`, '--initial-branch=steward-clone']);
    for (const key of ['user.name', 'user.email']) {
      const value = await source.ask(['config', key]);
      if (value) await git.run(['config', key, value]);
    }
    makeFolder(join(git.folder, '.git/steward-ready'));
  }
}
