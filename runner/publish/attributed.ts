import { attributionIn, LIMITS, type Task } from '@steward/core';
import type { Git } from '../host/git.ts';

export type AttributedCommit = { commit: string; subject: string; line: string };

/** The commits among `revisions` (as `git log` takes them) that carry Claude attribution, oldest first. */
export async function findAttributed(git: Git, revisions: string[]): Promise<AttributedCommit[]> {
  const format = '--format=%H%n%an <%ae>%n%cn <%ce>%n%B';
  const plainly = ['--no-show-signature', '--no-notes', '--encoding=UTF-8'];
  const records = await git.list(['log', '-z', '--reverse', format, ...plainly, ...revisions, '--']);
  return records.flatMap((record) => {
    const [commit = '', author = '', committer = '', ...lines] = record.split('\n');
    const line = attributionIn({ message: lines.join('\n'), author, committer });
    return line === null ? [] : [{ commit, subject: lines[0] ?? '', line }];
  });
}

/**
 * The attributed commits that `tips` would add to the remote. The task's own branch there does not excuse one, since the
 * agent may have got it past the hook.
 */
export async function attributedWork(git: Git, task: Task, tips: string[]): Promise<string[]> {
  const published = [...(task.base ? [task.base.commit] : []), `--exclude=*/${task.branch}`, '--remotes'];
  const found = await findAttributed(git, ['--ignore-missing', ...tips, '--not', ...published]);
  return found.slice(0, LIMITS.heldCommits).map(({ commit }) => commit);
}
