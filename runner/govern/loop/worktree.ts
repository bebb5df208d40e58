/** The maker works in a worktree and on a branch of the run's own, so the person's files are never in its way. */
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CONTRACT_FILE, gistOf, type LoopState } from '@steward/core';
import { Git } from '../../host/git.ts';
import { RunnerProblem } from '../../host/problem.ts';
import { headOf, type Place } from './place.ts';

const SUBJECT_CHARS = 72;
const NOT_INSTALLED = ':(exclude,glob)**/node_modules/**';
const FALLBACK_NAME = ['-c', 'user.name=Steward', '-c', 'user.email=steward@localhost'];

export const hasWorktree = ({ worktree }: LoopState): boolean => existsSync(join(worktree, '.git'));

/** As the person, where git knows who that is. No hook runs, and no key is asked for. */
async function commitTree(git: Git, tree: string, parent: string, input: string): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', '-p', parent, tree];
  return (await git.ask(args, { input })) ?? git.run([...FALLBACK_NAME, ...args], { input });
}

/** `commit`, with this contract in it: a proof is checked against the contract that its base holds. */
export async function withContract({ git }: Place, commit: string, blob: string): Promise<string> {
  const entries = await git.list(['ls-tree', '-z', commit]);
  const isContract = (entry: string): boolean => entry.slice(entry.indexOf('\t') + 1) === CONTRACT_FILE;
  const committed = entries.find(isContract);
  if (committed?.includes(blob)) return commit;
  const listing = [...entries.filter((entry) => !isContract(entry)), `100644 blob ${blob}\t${CONTRACT_FILE}`];
  const tree = await git.run(['mktree', '-z'], { input: `${listing.join('\0')}\0` });
  return commitTree(git, tree, commit, `${committed ? 'Update' : 'Add'} ${CONTRACT_FILE}\n`);
}

/** Safe to repeat until the maker has had its first turn: whatever a kill left half made is made again. */
export async function makeWorktree({ git }: Place, { worktree, branch, base, status }: LoopState): Promise<void> {
  if (status === 'starting') rmSync(worktree, { recursive: true, force: true });
  mkdirSync(dirname(worktree), { recursive: true, mode: 0o700 });
  const what = (await git.commitOf(`refs/heads/${branch}`)) ? [worktree, branch] : ['-b', branch, worktree, base];
  await git.run(['worktree', 'add', '--quiet', '--force', '--force', ...what]);
}

/** Git would commit a clone as a pointer that nobody can follow, and fails on an empty one. A submodule is declared. */
async function strayRepositories(git: Git): Promise<string[]> {
  const others = await git.list(['ls-files', '-z', '--others', '--exclude-standard', '--', '.', NOT_INSTALLED]);
  const nested = others.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
  if (nested.length === 0) return [];
  const declared = await git.ask(['config', '-z', '--file', '.gitmodules', '--get-regexp', '\\.path$']);
  return nested.filter((path) => !declared?.includes(`\n${path}\0`));
}

/** The tree of the files as they are. It has an index of its own, which no lock or flag of the maker's can hold up. */
export async function presentTree({ env, store }: Place, state: LoopState): Promise<string> {
  const { id, worktree } = state;
  // Git would look further up, and could find another repository.
  if (!hasWorktree(state)) throw new RunnerProblem(`${worktree} is no longer a git worktree.`);
  const index = join(store.folderOf(id), 'index');
  mkdirSync(dirname(index), { recursive: true, mode: 0o700 });
  rmSync(`${index}.lock`, { force: true });
  const git = new Git(worktree, { ...env, GIT_INDEX_FILE: index });
  await git.run(['read-tree', '--reset', 'HEAD']);
  const strays = (await strayRepositories(git)).map((path) => `:(exclude,literal)${path}`);
  await git.run(['add', '--all', '--', '.', NOT_INSTALLED, ...strays]);
  return git.run(['write-tree']);
}

function messageOf({ goal, id }: LoopState): string {
  const gist = [...gistOf(goal.trim().split('\n')[0] ?? '')];
  const subject = gist.length > SUBJECT_CHARS ? `${gist.slice(0, SUBJECT_CHARS - 1).join('')}…` : gist.join('');
  return `${subject}\n\nSteward-Run: ${id}\n`;
}

/** Commits what the maker left uncommitted. Its own commits stay, and Steward's last one is replaced rather than added to. */
export async function snapshot(place: Place, state: LoopState): Promise<{ commit: string; tree: string }> {
  const { base, branch, worktree } = state;
  const git = place.git.in(worktree);
  const tree = await presentTree(place, state);
  const described = await git.run(['log', '-1', '--no-show-signature', '--format=%H%n%T%n%P%n%B']);
  const [head = '', headTree, parents = '', ...message] = described.split('\n');
  const descends = await git.isAncestor(base, head);
  const isOurs = message.join('\n') === messageOf(state) && !parents.includes(' ');
  const parent = !descends ? base : isOurs ? parents : head;
  const commit = descends && tree === headTree ? head : await commitTree(git, tree, parent, messageOf(state));
  await git.run(['update-ref', `refs/heads/${branch}`, commit]);
  await git.run(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  await git.ask(['reset', '--quiet']);
  return { commit, tree };
}

/** Git refuses while the worktree holds anything that is not committed. */
export async function removeWorktree({ git }: Place, state: LoopState): Promise<void> {
  if (hasWorktree(state)) await git.ask(['worktree', 'remove', state.worktree]);
}

/** Fast-forwards the branch that the run began on. Answers why not, if it did not. It overwrites none of the person's files. */
export async function applyTo(
  place: Place,
  { from, base, branch }: LoopState,
  candidate: string,
): Promise<string | null> {
  const { git } = place;
  const head = await headOf(place);
  if (head.commit !== candidate) {
    if (head.branch !== from.branch) return 'your checkout is on another branch now';
    if (head.commit !== from.commit) return `${from.branch ?? 'HEAD'} has moved since the run began`;
    // An uncommitted contract is in the candidate, and git takes it for the same file only once it is staged.
    const stages = base !== from.commit && !(await git.run(['diff', '--cached', '--name-only', '--', CONTRACT_FILE]));
    if (stages) await git.run(['add', '--force', '--', CONTRACT_FILE]);
    const merge = ['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', candidate];
    const { exitCode, stderr } = await git.attempt(merge);
    if (exitCode !== 0) {
      if (stages) await git.ask(['reset', '--quiet', '--', CONTRACT_FILE]);
      return /overwritten/.test(stderr) ? 'it would overwrite your uncommitted changes' : `git said: ${gistOf(stderr)}`;
    }
  }
  await git.ask(['branch', '--delete', branch]);
  return null;
}
