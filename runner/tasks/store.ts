/**
 * Git owns tasks. Each is `refs/steward/tasks/<id>` in its project's bare repository, and each change is a
 * compare-and-swap commit of `task.md`: written first, and reported to the journal after.
 */
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@steward/agents';
import type { Task } from '@steward/core';
import { Git, withGitConfig } from '../host/git.ts';
import type { Home } from '../host/home.ts';
import { RunnerProblem } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import type { Journal } from '../journal/journal.ts';
import { formatTask, parseTask } from './task-file.ts';

const TASK_REFS = 'refs/steward/tasks/';

type Stored = { task: Task; commit: string };

/** The user's own git settings (signing, hooks, templates) have no say in Steward's bookkeeping. */
function bookkeepingEnvironment({ PATH = '' }: Environment): Environment {
  return withGitConfig({ PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }, [
    ['user.name', 'Steward'],
    ['user.email', 'steward@localhost'],
    ['core.fsync', 'committed,reference'],
  ]);
}

export class TaskStore {
  onChange: (task: Task) => void = () => {};
  private readonly stored = new Map<string, Stored>();
  private readonly turns = new Turns();
  private readonly env: Environment;

  constructor(
    private readonly home: Home,
    private readonly journal: Journal,
    env: Environment,
  ) {
    this.env = bookkeepingEnvironment(env);
  }

  /** Reads every task, and reports the changes that a crash left written but unreported. */
  async load(): Promise<void> {
    mkdirSync(this.home.repositories, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.home.repositories).filter((entry) => entry.endsWith('.git'))) {
      const git = new Git(join(this.home.repositories, name), this.env);
      const commits = await git.list(['for-each-ref', '--format=%(objectname)', TASK_REFS]);
      for (const stored of await readTasks(git, commits)) {
        this.stored.set(stored.task.id, stored);
        await this.report(stored);
      }
    }
  }

  get(id: string): Task | undefined {
    return this.stored.get(id)?.task;
  }

  all(): Task[] {
    return [...this.stored.values()].map(({ task }) => task);
  }

  /** Gives `change` the newest revision, and stores what it returns. Null leaves the task as it is. */
  update(id: string, change: (task: Task) => Task | null): Promise<Task | null> {
    return this.turns.take(id, async () => {
      const before = this.stored.get(id);
      const task = before ? change(before.task) : null;
      if (task) await this.write(task, before);
      return task;
    });
  }

  create(task: Task): Promise<void> {
    return this.turns.take(task.id, async () => {
      const folder = this.home.repository(task.projectId);
      if (!existsSync(join(folder, 'HEAD'))) {
        await new Git(this.home.repositories, this.env).run(['init', '--quiet', '--bare', '--template=', folder]);
      }
      await this.write(task, undefined);
    });
  }

  private gitOf(task: Task): Git {
    return new Git(this.home.repository(task.projectId), this.env);
  }

  private async write(task: Task, before: Stored | undefined): Promise<void> {
    const git = this.gitOf(task);
    const blob = await git.run(['hash-object', '-w', '--stdin'], { input: formatTask(task) });
    const tree = await git.run(['mktree'], { input: `100644 blob ${blob}\ttask.md\n` });
    const { kind, by } = task.change;
    const parent = before ? ['-p', before.commit] : [];
    const commit = await git.run(['commit-tree', ...parent, tree], { input: `${kind}${by ? ` by ${by}` : ''}\n` });
    await git.run(['update-ref', `${TASK_REFS}${task.id}`, commit, before?.commit ?? '']);
    this.stored.set(task.id, { task, commit });
    await this.report({ task, commit });
    this.onChange(task);
  }

  private async report({ task, commit }: Stored): Promise<void> {
    const unreported = task.revision - (this.journal.state.revisions.get(task.id) ?? 0);
    if (unreported <= 0) return;
    const earlier = Array.from({ length: unreported - 1 }, (_, index) => `${commit}~${unreported - 1 - index}`);
    const missed = (await readTasks(this.gitOf(task), earlier)).map((stored) => stored.task);
    this.journal.append(...[...missed, task].map((revision) => ({ type: 'task', task: revision }) as const));
  }
}

async function readTasks(git: Git, commits: string[]): Promise<Stored[]> {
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
