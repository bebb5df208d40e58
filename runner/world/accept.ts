/**
 * Makes a turn's edits one commit of the world.
 *
 * - Every pass starts by looking for the turn's trailer on the base branch, so one that follows a crash adds nothing.
 * - The base only moves forward, by one commit on what was just seen. With no remote, a person's own files are never replaced.
 * - What cannot be accepted is kept on a branch of the checkout. Nothing is ever overwritten.
 */
import { randomUUID } from 'node:crypto';
import { CONTRACT_FILE, gistOf, type Kept, keptBranchOf, TURN_TRAILER } from '@steward/core';
import { removePath } from '../host/files.ts';
import { Git } from '../host/git.ts';
import { messageOf } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import { bareGit } from '../publish/bare.ts';
import type { WorldHere } from './world.ts';

const PASSES = 3;
const AS_STEWARD = ['-c', 'user.name=Steward', '-c', 'user.email=steward@localhost'];

export type Edits = Pick<Kept, 'turnId' | 'commit' | 'by'>;

const turns = new Turns();

/** With an index of its own, since a git that was killed there has left the folder's locked. */
async function treeOf({ folder, env }: Git): Promise<string> {
  const index = `${folder}.${randomUUID()}.index`;
  const git = new Git(folder, { ...env, GIT_INDEX_FILE: index });
  try {
    await git.run(['read-tree', 'HEAD']);
    await git.run(['add', '--all']);
    return await git.run(['write-tree']);
  } finally {
    removePath(index);
  }
}

/** All that differs in a turn's folder, committed or not, as one commit on its base. Null for nothing. */
export async function editsIn({ repository }: WorldHere, folder: string, base: string): Promise<string | null> {
  const git = repository.work.in(folder);
  const tree = await treeOf(git);
  if (tree === (await repository.git.run(['rev-parse', `${base}^{tree}`]))) return null;
  const commit = await git.run([...AS_STEWARD, 'commit-tree', '-p', base, '-m', 'Edits of a conversation', tree]);
  await repository.clone?.take(commit);
  return commit;
}

async function commitOf(git: Git, { turnId, by }: Edits, tree: string, tip: string, files: string[]): Promise<string> {
  const more = files.length > 1 ? ` and ${files.length - 1} more` : '';
  const message = `Update ${gistOf(files[0] ?? '')}${more}\n\nIn a conversation with ${gistOf(by)}.\n\n${TURN_TRAILER}: ${turnId}\n`;
  const signs = (await git.ask(['config', '--type=bool', 'commit.gpgSign'])) === 'true';
  const identity = (await git.ask(['config', 'user.email'])) ? [] : AS_STEWARD;
  return git.run([...identity, 'commit-tree', ...(signs ? ['--gpg-sign'] : []), '-p', tip, tree], { input: message });
}

async function publish(
  { parts, repository, checkout, projectId }: WorldHere,
  commit: string,
  tip: string,
): Promise<void> {
  const { git } = repository;
  const [remote, ref] = [await repository.remote(), `refs/heads/${checkout.baseBranch}`];
  if (remote) {
    await parts.tasks.fetchInto(projectId, git.folder, commit, 'refs/steward/world');
    const bare = await bareGit(parts, projectId);
    await bare.run([
      'push',
      `--force-with-lease=${ref}:${tip}`,
      '--',
      await repository.pushAddress(remote),
      `${commit}:${ref}`,
    ]);
  } else if ((await git.ask(['symbolic-ref', '--quiet', 'HEAD'])) === ref) {
    await git.run(['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', commit]);
  } else {
    await git.run(['fetch', '--quiet', '--no-write-fetch-head', '.', `${commit}:${ref}`]);
  }
}

/** Returns why not, or null once the world holds them. */
async function tryToAccept(world: WorldHere, edits: Edits): Promise<Kept['why'] | null> {
  const { git } = world.repository;
  for (let pass = 0; ; pass++) {
    const tip = await world.fetch();
    const trailer = `--grep=^${TURN_TRAILER}: ${edits.turnId}$`;
    const accepted = await git.run(['rev-list', '--max-count=1', trailer, tip, `^${edits.commit}`, '--']);
    if (accepted) {
      world.change(({ edited }) =>
        edited?.commit === accepted ? {} : { edited: { commit: accepted, at: Date.now(), by: edits.by } },
      );
      return null;
    }
    const merged = await git.attempt(['merge-tree', '--write-tree', '--no-messages', tip, edits.commit]);
    if (merged.exitCode === 1) return 'conflict';
    if (merged.exitCode !== 0 || pass === PASSES) return 'unpublished';
    const tree = merged.stdout.trim();
    const files = await git.list(['diff-tree', '-r', '-z', '--name-only', tip, tree]);
    if (files.length === 0) return null;
    if (files.includes(CONTRACT_FILE)) return 'contract';
    await publish(world, await commitOf(git, edits, tree, tip, files), tip).catch((error: unknown) =>
      world.parts.log.warn({ cause: messageOf(error) }, 'the world’s edits could not be published'),
    );
  }
}

export async function keep(world: WorldHere, edits: Edits, why: Kept['why']): Promise<void> {
  const { git, clone } = world.repository;
  const ref = `refs/heads/${keptBranchOf(edits)}`;
  if (!(await git.commitOf(ref))) await git.run(['update-ref', ref, edits.commit, '']);
  await clone?.lend(edits.commit, ref);
  world.change(({ kept }) => {
    const known = kept.find(({ turnId }) => turnId === edits.turnId);
    return {
      kept: known
        ? kept.map((one) => (one === known ? { ...one, why } : one))
        : [...kept, { ...edits, at: Date.now(), why, taskId: null }],
    };
  });
}

/** For edits that are in the world now. The branch goes too, unless a person has worked on it. */
export async function release(world: WorldHere, edits: Edits): Promise<void> {
  if (!world.record.kept.some(({ turnId }) => turnId === edits.turnId)) return;
  const { git, clone } = world.repository;
  for (const each of [git, clone?.git])
    await each?.ask(['update-ref', '-d', `refs/heads/${keptBranchOf(edits)}`, edits.commit]);
  world.change(({ kept }) => ({ kept: kept.filter(({ turnId }) => turnId !== edits.turnId) }));
}

export function accept(world: WorldHere, edits: Edits): Promise<void> {
  return turns.take(world.repository.git.folder, async () => {
    const why = await tryToAccept(world, edits).catch(() => 'unpublished' as const);
    await (why ? keep(world, edits, why) : release(world, edits));
  });
}
