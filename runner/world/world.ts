/** Where the world is on this host, and the copy of it that tasks read. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seconds, type Task, type World } from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import type { Repository } from '../checkouts/repository.ts';
import { makeFolder, removePath } from '../host/files.ts';
import { Turns } from '../host/turns.ts';
import type { Parts } from '../parts.ts';

export const WORLD_NAME = 'world';
const PATIENCE_MS = seconds(10);

const turns = new Turns();

export class WorldHere {
  readonly projectId: string;
  readonly repository: Repository;
  /** A checkout of its newest commit, for tasks to read. */
  readonly folder: string;

  constructor(
    readonly parts: Parts,
    readonly checkout: Checkout,
  ) {
    this.projectId = checkout.project;
    this.repository = parts.checkouts.open(checkout.project).repository;
    this.folder = join(parts.home.work, 'world', checkout.project);
  }

  get record(): World {
    const { duties } = this.parts;
    const id = duties.idOf('world', this.projectId, WORLD_NAME);
    const fresh: Omit<World, 'hasDesk'> = {
      id,
      projectId: this.projectId,
      name: WORLD_NAME,
      kind: 'world',
      commit: null,
      edited: null,
      kept: [],
    };
    return { ...(duties.get('world', id) ?? fresh), hasDesk: Boolean(this.checkout.world?.desk) };
  }

  change(fields: (world: World) => Partial<World>): void {
    const { record } = this;
    this.parts.duties.put({ ...record, ...fields(record) });
  }

  /** Its newest commit, freshly fetched. */
  async fetch(): Promise<string> {
    const commit = await this.repository.fetchTip(this.checkout.baseBranch);
    await turns.take(this.folder, async () => {
      if (commit === this.record.commit && existsSync(this.folder)) return;
      await this.place(this.folder, commit);
      this.change(() => ({ commit }));
    });
    return commit;
  }

  /** The same, or the last that was seen where the remote is slow or away. */
  tip(): Promise<string> {
    const known = this.record.commit;
    return known
      ? Promise.race([this.fetch().catch(() => known), sleep(PATIENCE_MS, known, { ref: false })])
      : this.fetch();
  }

  /** Makes a folder hold exactly this commit, whatever was in it. */
  async place(folder: string, commit: string): Promise<void> {
    const { work, clone } = this.repository;
    await clone?.lend(commit);
    const inside = work.in(folder);
    const isThere =
      existsSync(join(folder, '.git')) &&
      (await inside.ask(['checkout', '--quiet', '--force', '--detach', commit])) !== null;
    if (isThere) return void (await inside.run(['clean', '--quiet', '-ffd']));
    removePath(folder);
    makeFolder(dirname(folder));
    await work.run(['worktree', 'add', '--quiet', '--force', '--force', '--detach', folder, commit]);
  }

  async clear(folder: string): Promise<void> {
    await this.repository.work.ask(['worktree', 'remove', '--force', folder]);
  }
}

/** Null where `runner.yaml` names none. */
export function worldOf(parts: Parts): WorldHere | null {
  const checkout = parts.config.checkouts.find(({ world }) => world);
  return checkout ? new WorldHere(parts, checkout) : null;
}

const pinnedFolder = ({ home }: Parts, task: Task): string => join(home.rounds(task.id), 'world');

/** For a round that is about to start. One in the world's own project has it as its worktree, and a procedure's run gets the commit that it recorded. */
export async function worldToRead(parts: Parts, task: Task): Promise<{ folders: string[]; line: string }> {
  const [world, pinned] = [worldOf(parts), task.procedure?.world?.commit];
  const folder = pinned ? pinnedFolder(parts, task) : world?.folder;
  if (world && pinned && folder) await world.place(folder, pinned);
  if (!world || world.projectId === task.projectId || !folder || !existsSync(folder)) return { folders: [], line: '' };
  const line = `The world, which holds lasting notes that may bear on your task, is in ${folder}. Read what you need, and change nothing there.`;
  return { folders: [folder], line };
}

export async function clearPinnedWorld(parts: Parts, task: Task): Promise<void> {
  if (task.procedure?.world) await worldOf(parts)?.clear(pinnedFolder(parts, task));
}
