/**
 * Builds a task's outcome commit: all of its work as one commit, whose only parent is the base as it was just seen.
 *
 * - No file is checked out and no ref moves, so neither the user's checkout nor the agent's worktree is touched.
 * - It has the user's own identity, is signed if their commits are, and never credits Claude.
 * - What was removed from the base by a forced push does not come back with it.
 */
import { outcomeMessage } from '@steward/core';
import type { Git } from '../host/git.ts';
import { messageOf } from '../host/problem.ts';
import { findAttributed } from './attributed.ts';
import { type Delivery, Undeliverable } from './delivery.ts';

/** What git exits with when it does not know an option. */
const USAGE_ERROR = 129;

type Outcome =
  { made: 'commit'; commit: string; behind: boolean } | { made: 'nothing' } | { made: 'conflict'; files: string[] };

const treeOf = (git: Git, commit: string): Promise<string> => git.run(['rev-parse', `${commit}^{tree}`]);

/** A merge looks for the newest commit that both sides hold. After a forced push that must still be where the task began. */
async function holding(git: Git, tip: string, start: string): Promise<string> {
  if (await git.isAncestor(start, tip)) return tip;
  return git.run(['commit-tree', '-p', tip, '-p', start, '-m', 'Rewritten', `${tip}^{tree}`]);
}

async function merge(git: Git, { base, candidate }: Delivery, tip: string): Promise<{ tree: string } | string[]> {
  const ours = await holding(git, tip, base.commit);
  const options = ['--write-tree', '-z', '--name-only', '--no-messages'];
  const { exitCode, stdout, stderr } = await git.attempt(['merge-tree', ...options, ours, candidate.commit]);
  const [tree, ...files] = stdout.split('\0').filter(Boolean);
  if (exitCode === USAGE_ERROR) {
    throw new Undeliverable(
      `${base.branch} has moved, and landing on it takes git 2.38 or later. Upgrade git, then retry.`,
    );
  }
  if (tree && exitCode === 0) return { tree };
  if (tree && exitCode === 1) return files;
  throw new Undeliverable(`The work cannot be merged with ${base.branch}: ${stderr.trim() || 'git gave no answer'}`);
}

async function commitAsUser(git: Git, tree: string, parent: string, message: string): Promise<string> {
  // Unlike `git commit`, `commit-tree` does not read this setting.
  const signs = (await git.ask(['config', '--type=bool', 'commit.gpgSign'])) === 'true';
  const args = ['commit-tree', ...(signs ? ['--gpg-sign'] : []), '-p', parent, tree];
  const commit = await git.run(args, { input: message }).catch((error: unknown) => {
    const settings = `user.name, user.email${signs ? ' and signing key' : ''}`;
    throw new Undeliverable(`${messageOf(error)} Check the repository’s ${settings}, then retry.`);
  });
  const [attributed] = await findAttributed(git, ['--max-count=1', commit]);
  if (!attributed) return commit;
  throw new Undeliverable(
    `The commit would credit Claude (${attributed.line}). Set the repository’s user.name and user.email to your own, then retry.`,
  );
}

export async function buildOutcome(delivery: Delivery, tip: string): Promise<Outcome> {
  const { parts, task, candidate, base, repository } = delivery;
  const git = repository.trustedFor(task.worktree.path);
  if (await git.isAncestor(candidate.commit, tip)) return { made: 'nothing' };
  const behind = !(await git.isAncestor(tip, candidate.commit));
  const isInLine = !behind && (await git.isAncestor(base.commit, tip));
  const merged = isInLine ? { tree: await treeOf(git, candidate.commit) } : await merge(git, delivery, tip);
  if (Array.isArray(merged)) return { made: 'conflict', files: merged };
  if (merged.tree === (await treeOf(git, tip))) return { made: 'nothing' };
  const message = outcomeMessage(parts.tasks.get(task.id) ?? task, candidate);
  return { made: 'commit', commit: await commitAsUser(git, merged.tree, tip, message), behind };
}
