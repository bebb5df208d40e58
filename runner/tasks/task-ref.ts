/**
 * What a task's ref holds. Its first parents are the task's revisions, one commit each, so `commit~n` is the task as it
 * was n changes ago. A second parent is work of the agent's that the ref keeps.
 */
import type { Environment } from '@steward/agents';
import { lastRound, type Task } from '@steward/core';
import { stopProof } from '@steward/protocol';
import { z } from 'zod';
import { type Git, withGitConfig } from '../host/git.ts';
import { RunnerProblem } from '../host/problem.ts';
import { type Tree, writeBlob, writeTree } from './objects.ts';
import { formatTask, parseTask } from './task-file.ts';

export const TASK_REFS = 'refs/steward/tasks/';
/** The last commit that was fetched from each worktree, so that the next fetch brings only what is new. */
export const HEAD_REFS = 'refs/steward/heads/';

export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-auto-gc',
  '--recurse-submodules=no',
];

export type Revision = { task: Task; commit: string };

/** What a revision brings besides the task. Files stay in every later tree. */
export type Extras = { message?: string; work?: string; files?: Record<string, string> };

/** The user's own git settings (signing, hooks, templates) have no say in Steward's bookkeeping. */
export function bookkeepingEnvironment({ PATH = '' }: Environment): Environment {
  return withGitConfig({ PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }, [
    ['user.name', 'Steward'],
    ['user.email', 'steward@localhost'],
    ['core.fsync', 'committed,reference'],
  ]);
}

/** The files that follow from the task itself. Findings outlive the round that had them. */
function filesOf(task: Task): Record<string, string> {
  const candidate = lastRound(task)?.candidate;
  return {
    'task.md': formatTask(task),
    ...(task.proof && { 'stop_proof.json': `${JSON.stringify(z.encode(stopProof, task.proof), null, 2)}\n` }),
    ...(candidate?.publication === 'unchanged' && { 'findings.md': `${candidate.summary}\n` }),
  };
}

/** The tree of each revision that this process wrote, which spares the next one from asking git. */
const trees = new WeakMap<Revision, Tree>();

async function readTree(git: Git, commit: string): Promise<Tree> {
  const tree: Tree = new Map();
  for (const entry of await git.list(['ls-tree', '-z', commit])) {
    const [, mode = '', id = '', name = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(entry) ?? [];
    tree.set(name, { mode, id });
  }
  return tree;
}

async function writeFiles(git: Git, task: Task, before: Revision | undefined, extras: Extras): Promise<Tree> {
  const earlier = before ? filesOf(before.task) : {};
  const tree: Tree = new Map(before ? (trees.get(before) ?? (await readTree(git, before.commit))) : []);
  for (const [name, content] of Object.entries({ ...filesOf(task), ...extras.files })) {
    if (content !== earlier[name]) tree.set(name, { mode: '100644', id: writeBlob(git.folder, content) });
  }
  if (!task.proof) tree.delete('stop_proof.json');
  return tree;
}

/** Writes a revision's commit, and moves no ref. */
export async function commitTask(
  git: Git,
  task: Task,
  before: Revision | undefined,
  extras: Extras & { message: string },
): Promise<Revision> {
  const tree = await writeFiles(git, task, before, extras);
  const parents = [before?.commit, extras.work].flatMap((parent) => (parent ? ['-p', parent] : []));
  // Git refuses a name that is only punctuation, and drops angle brackets by itself.
  const author = /[\p{L}\p{N}]/u.test(task.change.by ?? '') ? ['-c', `author.name=${task.change.by}`] : [];
  const args = [...author, 'commit-tree', ...parents, writeTree(git.folder, tree)];
  const revision = { task, commit: await git.run(args, { input: extras.message }) };
  trees.set(revision, tree);
  return revision;
}

export async function readTasks(git: Git, commits: string[]): Promise<Revision[]> {
  if (commits.length === 0) return [];
  const input = commits.map((commit) => `${commit}:task.md\n`).join('');
  const batch = Buffer.from(await git.run(['cat-file', '--batch=%(objectsize)'], { input }));
  let offset = 0;
  return commits.map((commit) => {
    const start = batch.indexOf('\n', offset) + 1;
    const end = start + Number(batch.toString('utf8', offset, start));
    offset = end + 1;
    try {
      return { commit, task: parseTask(batch.toString('utf8', start, end)) };
    } catch {
      throw new RunnerProblem(`The task at ${commit} in ${git.folder} is damaged, or from a newer Steward.`);
    }
  });
}
