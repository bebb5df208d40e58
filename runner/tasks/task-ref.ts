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

async function writeTree(git: Git, task: Task, before: Revision | undefined, extras: Extras): Promise<string> {
  const earlier = before ? filesOf(before.task) : {};
  const files = { ...filesOf(task), ...extras.files };
  const [kept, written] = await Promise.all([
    before ? git.list(['ls-tree', before.commit]) : [],
    Promise.all(
      Object.entries(files)
        .filter(([name, content]) => content !== earlier[name])
        .map(
          async ([name, input]) => `100644 blob ${await git.run(['hash-object', '-w', '--stdin'], { input })}\t${name}`,
        ),
    ),
  ]);
  const entries = new Map([...kept, ...written].map((entry) => [entry.split('\t')[1], entry]));
  if (!task.proof) entries.delete('stop_proof.json');
  return git.run(['mktree'], { input: `${[...entries.values()].join('\n')}\n` });
}

/** Writes a revision's commit, and moves no ref. */
export async function commitTask(
  git: Git,
  task: Task,
  before: Revision | undefined,
  extras: Extras & { message: string },
): Promise<Revision> {
  const tree = await writeTree(git, task, before, extras);
  const parents = [before?.commit, extras.work].flatMap((parent) => (parent ? ['-p', parent] : []));
  // Git refuses a name that is only punctuation, and drops angle brackets by itself.
  const author = /[\p{L}\p{N}]/u.test(task.change.by ?? '') ? ['-c', `author.name=${task.change.by}`] : [];
  return { task, commit: await git.run([...author, 'commit-tree', ...parents, tree], { input: extras.message }) };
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
