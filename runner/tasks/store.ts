/**
 * Git owns tasks. Each is `refs/steward/tasks/<id>` in its project's bare repository, and each change is a
 * compare-and-swap commit of `task.md`: written first, and reported to the journal after.
 */
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@steward/agents';
import { changeTask, hasLeft, type Task } from '@steward/core';
import { farEnd, Git } from '../host/git.ts';
import type { Home } from '../host/home.ts';
import { Turns } from '../host/turns.ts';
import type { Journal } from '../journal/journal.ts';
import { messageFor } from './history.ts';
import {
  bookkeepingEnvironment,
  commitTask,
  type Extras,
  FETCH,
  HEAD_REFS,
  type Revision,
  readTasks,
  TASK_REFS,
} from './task-ref.ts';

export class TaskStore {
  onChange: (task: Task) => void = () => {};
  /** Completes a change with what must be in the same commit. */
  seal: (before: Task, after: Task) => Task = (_, after) => after;
  private readonly stored = new Map<string, Revision>();
  /** The tasks whose ref has moved, and whose journal entry is not written yet. */
  private readonly unreported = new Set<string>();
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

  /** Reports the changes that a full disk left written but unreported. */
  async reportMissed(): Promise<void> {
    for (const id of [...this.unreported]) {
      await this.turns.take(id, async () => {
        const stored = this.stored.get(id);
        if (stored) await this.report(stored);
        this.unreported.delete(id);
      });
    }
  }

  get(id: string): Task | undefined {
    return this.stored.get(id)?.task;
  }

  revisionOf(id: string): Revision | undefined {
    return this.stored.get(id);
  }

  /** The tasks that this runner owns. */
  all(): Task[] {
    return this.everHeld().filter((task) => !hasLeft(task));
  }

  /** Also those that have moved away, whose sessions may have to be closed yet. */
  everHeld(): Task[] {
    return [...this.stored.values()].map(({ task }) => task);
  }

  /** Gives `change` the newest revision, and stores what it returns. Null leaves the task as it is. */
  update(id: string, change: (task: Task) => Task | null, extras: Extras = {}): Promise<Task | null> {
    return this.turns.take(id, async () => {
      const before = this.stored.get(id);
      const changed = before && !hasLeft(before.task) && change(before.task);
      if (!changed) return null;
      const task = this.seal(before.task, changed);
      await this.write(task, before, extras);
      return task;
    });
  }

  create(task: Task): Promise<void> {
    return this.turns.take(task.id, async () => {
      await this.repositoryOf(task.projectId);
      await this.write(task, undefined, {});
    });
  }

  /** Takes over a task that another runner has had. Its earlier revisions were that runner's to report. */
  receive(revision: Revision): Promise<void> {
    const { task, commit } = revision;
    return this.turns.take(task.id, async () => {
      const before = this.stored.get(task.id)?.commit ?? '';
      await this.gitOf(task.projectId).run(['update-ref', '--create-reflog', `${TASK_REFS}${task.id}`, commit, before]);
      this.stored.set(task.id, revision);
      this.journal.append({ type: 'task', task });
      this.onChange(task);
    });
  }

  /** Makes a commit of the task's worktree, and its history, reachable from the task's ref. Repeating it does nothing. */
  async keepWork(id: string, work: string): Promise<void> {
    const stored = this.stored.get(id);
    if (!stored || stored.task.worktree.state === 'adopted') return;
    const git = this.gitOf(stored.task.projectId);
    if (await git.isAncestor(work, stored.commit)) return;
    await this.fetchWork(stored.task, work, `${HEAD_REFS}${id}`);
    const message = `Work up to ${work.slice(0, 10)} kept\n\nChange: noted\n`;
    await this.update(id, (task) => changeTask(task, 'noted', { at: Date.now(), by: null }, {}), { work, message });
  }

  /** The first fetch copies the project's whole history, so it holds up no change to the task. */
  fetchWork(task: Task, commit: string, ref: string, from = task.worktree.path): Promise<void> {
    return this.fetchInto(task.projectId, from, commit, ref);
  }

  async fetchInto(projectId: string, from: string, commit: string, ref: string): Promise<void> {
    const git = await this.repositoryOf(projectId);
    const fetch = [...FETCH, ...farEnd('upload-pack', from), '--update-shallow', '--', from, `+${commit}:${ref}`];
    await this.turns.take(git.folder, () => git.run(fetch));
  }

  /** A project's bare repository, which is made if it is missing. */
  async repositoryOf(projectId: string): Promise<Git> {
    const git = this.gitOf(projectId);
    if (!existsSync(join(git.folder, 'HEAD'))) {
      const init = ['init', '--quiet', '--bare', '--template=', '--object-format=sha1', git.folder];
      await git.in(this.home.repositories).run(init);
    }
    return git;
  }

  gitOf(projectId: string): Git {
    return new Git(this.home.repository(projectId), this.env);
  }

  private async write(task: Task, before: Revision | undefined, extras: Extras): Promise<void> {
    const git = this.gitOf(task.projectId);
    const revision = await commitTask(git, task, before, { message: messageFor(task, before?.task), ...extras });
    await git.run(['update-ref', `${TASK_REFS}${task.id}`, revision.commit, before?.commit ?? '']);
    this.stored.set(task.id, revision);
    try {
      await this.report(revision);
    } catch (error) {
      this.unreported.add(task.id);
      throw error;
    } finally {
      this.onChange(task);
    }
  }

  private async report({ task, commit }: Revision): Promise<void> {
    const unreported = task.revision - (this.journal.state.revisions.get(task.id) ?? 0);
    if (unreported <= 0 || hasLeft(task)) return;
    const earlier = Array.from({ length: unreported - 1 }, (_, index) => `${commit}~${unreported - 1 - index}`);
    const missed = (await readTasks(this.gitOf(task.projectId), earlier)).map((stored) => stored.task);
    this.journal.append(...[...missed, task].map((revision) => ({ type: 'task', task: revision }) as const));
  }
}
